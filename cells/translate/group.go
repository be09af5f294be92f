package translate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// grouping is a groupBy and its agg, which gains columns as the later clauses are translated.
type grouping struct {
	input      scope
	frame      frame // its code is only what follows agg
	method     string
	keys, aggs []string
	byCode     map[string]*column
	names      map[syntax.Expr]string // of the outputs
	computed   bool                   // some key is more than a column
}

func (s scope) groupBy(sel *syntax.Select, items []item) *grouping {
	g := &grouping{input: s, method: groupMethod(sel), byCode: map[string]*column{}, names: map[syntax.Expr]string{}}
	g.input.mayBeEmpty, g.input.inRow = sel.GroupBy == nil && !sel.GroupByAll || sel.Sets != nil, true
	keys := slices.Clone(sel.GroupBy)
	for _, it := range items {
		if g.names[it.expr] = it.name; sel.GroupByAll && has(it.expr, isA[*syntax.Column]) && !s.summarises(it.expr) {
			keys = append(keys, it.expr)
		}
	}
	for _, key := range keys {
		if i, ok := itemAt(key, items); ok {
			key = items[i].expr
		}
		v, name := g.input.expr(key), hintOf(key)
		if g.byCode[v.code] != nil {
			continue
		}
		if v.name == "" {
			g.computed = true
			if i := slices.IndexFunc(items, func(it item) bool { return g.isInput(it.expr) && g.input.expr(it.expr).code == v.code }); i >= 0 {
				name = items[i].name
			}
		}
		v.notNull = v.notNull && sel.Sets == nil
		g.byCode[v.code] = g.frame.add(name, v.facts)
		g.keys = append(g.keys, v.as(g.byCode[v.code].held))
	}
	if sel.Sets != nil {
		s.note("On a table with no rows, Spark's rollup and cube give no grand total.")
	}
	g.input.mayBeEmpty = g.keys == nil || sel.Sets != nil
	return g
}

func groupMethod(sel *syntax.Select) string {
	if sel.Sets == nil {
		return "groupBy"
	}
	sets, isRollup := map[uint64]bool{}, true
	for _, set := range sel.Sets {
		var bits uint64
		for _, i := range set {
			bits |= 1 << i
		}
		sets[bits], isRollup = true, isRollup && bits&(bits+1) == 0
	}
	switch {
	case len(sets) == len(sel.Sets) && isRollup && len(sets) == len(sel.GroupBy)+1:
		return "rollup"
	case len(sets) != len(sel.Sets) || len(sets) != 1<<len(sel.GroupBy):
		refuse(sel.Span, "GROUPING SETS other than one ROLLUP or CUBE")
	}
	return "cube"
}

// summarises reports whether an expression has an aggregate or a window in it, also by way of an alias.
func (s scope) summarises(e syntax.Expr) bool {
	return has(e, func(e syntax.Expr) bool {
		ref, ok := e.(*syntax.Column)
		if ok {
			s.step(ref.Span)
			c, _ := s.frame.lookUp(ref, false)
			return c == nil && s.alias(ref) != nil && s.summarises(s.alias(ref))
		}
		return s.isAggregate(e) || isWindow(e)
	})
}

// isInput reports whether an expression can be worked out before the rows are grouped.
func (g *grouping) isInput(e syntax.Expr) bool {
	return !g.input.summarises(e) && !has(e, isA[*syntax.Subquery]) && !isA[*syntax.Star](e)
}

// lift gives the column of a key, or of an expression that is made of aggregates alone.
func (g *grouping) lift(s scope, e syntax.Expr) (value, bool) {
	ref, isColumn := e.(*syntax.Column)
	if (isColumn || g.computed) && g.isInput(e) && !isA[*syntax.Literal](e) {
		if c := g.byCode[g.input.expr(e).code]; c != nil {
			return c.value(false), true
		}
	}
	if isColumn {
		if aliased := s.alias(ref); aliased != nil {
			return s.expr(aliased), true
		}
		if c := g.frame.find("", hintOf(e), ref.Span); c != nil && g.input.frame.open != nil {
			return c.value(false), true // the same column, written with its table in one place only
		}
		diag.Bail(diag.Invalidf(ref.Span, "%s is neither in GROUP BY nor inside an aggregate.", hintOf(e)))
	}
	found, alone := false, true
	syntax.Walk(e, func(e syntax.Expr) bool {
		found = found || s.isAggregate(e)
		alone = alone && !isWindow(e) && !isA[*syntax.Column](e) && !isA[*syntax.Subquery](e)
		return alone && !s.isAggregate(e)
	})
	if !found || !alone || g.names[e] == "" && !s.isAggregate(e) {
		return value{}, false
	}
	v := g.input.expr(e)
	if g.byCode[v.code] == nil {
		g.byCode[v.code] = g.frame.add(cmp.Or(g.names[e], hintOf(e)), v.facts)
		g.aggs = append(g.aggs, v.as(g.byCode[v.code].held))
	}
	return g.byCode[v.code].value(false), true
}

func (g *grouping) code() string {
	f := *g.input.frame
	switch {
	case g.aggs == nil && g.keys != nil && g.method == "groupBy":
		f.then("select", g.keys...)
		f.then("distinct")
		return f.code
	case g.keys != nil:
		f.then(g.method, g.keys...)
	}
	if g.aggs == nil {
		name := quote(g.frame.reserve("rows"))
		return f.code + `.agg(F.count("*").alias(` + name + ")).drop(" + name + ")"
	}
	f.then("agg", g.aggs...)
	return f.code
}

// groupingBits translates grouping(a, b), whose bits say which keys a row sums over.
func groupingBits(args []value) value {
	bits := fill("F.grouping($0)", args[0])
	for _, arg := range args[1:] {
		bits = binary(binary(bits, "*", number(2)), "+", fill("F.grouping($0)", arg))
	}
	return bits.with(typed(table.BigInt))
}

func isGrouping(name string) bool { return strings.EqualFold(name, "grouping") }
