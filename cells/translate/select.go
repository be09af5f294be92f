package translate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// item is an output of a SELECT. A * that cannot be written out has no name.
type item struct {
	name string
	expr syntax.Expr
}

func (s scope) selection(sel *syntax.Select, tail *syntax.Query, names []string) frame {
	s = s.withFrame(new(s.from(sel.From, map[string]bool{})))
	s.written, s.windows = sel.Items, sel.Windows
	items := s.items(sel.Items, names)
	s.filter(conjuncts(sel.Where))
	parts := append(mapped(items, func(it item) syntax.Expr { return it.expr }), sel.Qualify)
	parts = append(parts, mapped(tail.OrderBy, func(key syntax.OrderItem) syntax.Expr { return key.Expr })...)
	for _, w := range sel.Windows {
		parts = append(parts, &syntax.Call{Over: w.Window})
	}
	if sel.GroupBy == nil && sel.Sets == nil && !sel.GroupByAll && sel.Having == nil && !slices.ContainsFunc(parts, func(e syntax.Expr) bool { return has(e, s.isAggregate) }) {
		return s.project(sel, items, tail)
	}
	g := s.groupBy(sel, items)
	s.frame, s.lift = &g.frame, g.lift
	s.filter(conjuncts(sel.Having))
	out := s.project(sel, items, tail)
	out.code = g.code() + out.code
	return out
}

// items expands the stars of a SELECT list and names its outputs.
func (s scope) items(written []syntax.SelectItem, names []string) (items []item) {
	for _, w := range written {
		if star, ok := w.Expr.(*syntax.Star); ok {
			items = append(items, s.expand(star)...)
			continue
		}
		name := w.Alias.Text
		if ref, ok := w.Expr.(*syntax.Column); ok && name == "" {
			name = ref.Parts[len(ref.Parts)-1].Text
			if c, rest := s.frame.lookUp(ref, false); c != nil && rest == nil {
				name = c.name
			}
		} else if name == "" && s.isSpark() {
			if name = w.Expr.Pos().Text(s.source); names == nil && s.outer == nil {
				s.note("Columns with no alias are named by their text. Spark would spell such names in its own way.")
			}
		} else if name == "" {
			name = syntax.ColumnName(w.Expr, s.writeOut)
		}
		items = append(items, item{name, w.Expr})
	}
	for i := range items {
		if len(names) == len(items) {
			items[i].name = names[i]
		}
	}
	return items
}

func (s scope) expand(star *syntax.Star) (items []item) {
	isListed := func(c *column) bool {
		return star.Table.Text == "" && !c.merged || star.Table.Text != "" && strings.EqualFold(c.table, star.Table.Text)
	}
	if slices.ContainsFunc(s.frame.open, isListed) {
		if star.Exclude != nil || star.Replace != nil || star.Rename != nil {
			needTables(star.Span, "* with EXCLUDE, REPLACE or RENAME")
		}
		if s.frame.joined && star.Table.Text == "" && len(s.frame.columns) > 0 {
			needTables(star.Span, "* after this join")
		}
		return []item{{expr: star}}
	}
	for _, c := range s.frame.columns {
		names := func(e syntax.Expr) bool {
			parts := e.(*syntax.Column).Parts
			return strings.EqualFold(parts[len(parts)-1].Text, c.name) && (len(parts) == 1 || strings.EqualFold(parts[0].Text, c.table))
		}
		if !isListed(c) || slices.ContainsFunc(star.Exclude, func(e *syntax.Column) bool { return names(e) }) {
			continue
		}
		it := item{c.name, &syntax.Column{Node: star.Node, Parts: []syntax.Name{{Text: c.table}, {Text: c.name}}}}
		for _, w := range star.Replace {
			if strings.EqualFold(w.Alias.Text, c.name) {
				it.expr = w.Expr
			}
		}
		for _, w := range star.Rename {
			if names(w.Expr) {
				it.name = w.Alias.Text
			}
		}
		items = append(items, it)
	}
	if items == nil {
		refuse(star.Span, "the * of a struct")
	}
	return items
}

// itemAt gives the output that a bare number stands for.
func itemAt(e syntax.Expr, items []item) (int, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.NumberLiteral {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Text)
	if err == nil && (n < 1 || n > len(items) || slices.ContainsFunc(items[:n], func(it item) bool { return it.name == "" })) {
		needTables(e.Pos(), "a column's number")
	}
	return n - 1, err == nil
}

// projection is the outputs of a SELECT, and the spare ones that its later clauses need.
type projection struct {
	scope
	out     frame
	outputs []output
	byCode  map[string]*column
	hasStar bool
}

type output struct {
	value
	column *column // nil for a *
}

// hold finds an output with this value, or adds a spare one.
func (p *projection) hold(v value, hint string) value {
	if p.byCode[v.code] == nil {
		if v.name != "" && p.hasStar && !p.frame.joined {
			return v
		}
		p.byCode[v.code] = p.out.addSpare(hint, v.facts)
		p.outputs = append(p.outputs, output{v, p.byCode[v.code]})
	}
	return p.byCode[v.code].value(false)
}

// project writes all that follows HAVING. The outputs come first, so that the later clauses can use them by name.
func (s scope) project(sel *syntax.Select, items []item, tail *syntax.Query) frame {
	p := &projection{scope: s, byCode: map[string]*column{}}
	for _, it := range items {
		p.add(it)
	}
	var tests []value
	after := s.withFrame(&p.out)
	after.lift = func(_ scope, e syntax.Expr) (value, bool) {
		if c, ok := e.(*syntax.Call); isA[*syntax.Column](e) || isA[*syntax.Subquery](e) || ok && (c.Over != nil || s.isAggregate(e)) || s.lift != nil && !has(e, isWindow) && has(e, isA[*syntax.Column]) {
			return p.hold(s.expr(e), hintOf(e)), true
		}
		return value{}, false
	}
	if sel.Qualify != nil {
		tests = append(tests, after.condition(sel.Qualify))
	}
	early := slices.Clone(p.out.spare)
	keys := p.sortKeys(tail.OrderBy, items)
	on := mapped(sel.DistinctOn, func(e syntax.Expr) string { return p.key(e, items).arg() })
	p.out.code = s.frame.code
	p.write()
	for _, test := range tests {
		p.out.then("filter", test.code)
	}
	if len(on) > 0 {
		w := s.define("w", "Window.partitionBy("+list(on...)+").orderBy("+cmp.Or(list(keys...), "F.lit(1)")+")")
		place := p.out.addSpare("place", facts{})
		p.out.then("withColumn", quote(place.held), "F.row_number().over("+w+")")
		p.out.then("filter", binary(place.value(false), "==", number(1)).code)
	} else if sel.Distinct {
		if len(p.out.spare) > len(early) || len(early) > 0 && slices.ContainsFunc(early, func(name string) bool { return strings.Contains(list(keys...), quote(name)) }) {
			refuse(tail.OrderBy[0].Span, "DISTINCT with an ORDER BY key that is not selected")
		}
		p.dropSpare()
		p.out.then("distinct")
	}
	if len(keys) > 0 {
		p.out.then("orderBy", keys...)
	}
	s.limit(&p.out, "offset", tail.Offset)
	s.limit(&p.out, "limit", tail.Limit)
	p.dropSpare()
	return p.out
}

func (p *projection) add(it item) {
	star, ok := it.expr.(*syntax.Star)
	if !ok {
		v := p.expr(it.expr)
		c := p.out.add(it.name, v.facts)
		p.outputs, p.byCode[v.code] = append(p.outputs, output{v, c}), cmp.Or(p.byCode[v.code], c)
		return
	}
	name := "*"
	if p.lift != nil {
		needTables(star.Span, "* with GROUP BY")
	}
	if star.Table.Text != "" && p.frame.joined {
		alias := p.frame.guess(star.Table.Text, "").alias
		alias.used, name = true, reference(alias.name)+".*"
	}
	p.outputs, p.out.open, p.hasStar = append(p.outputs, output{value: value{name: quote(name)}}), []*column{{}}, p.hasStar || name == "*"
	for _, c := range p.frame.columns {
		if star.Table.Text == "" || strings.EqualFold(c.table, star.Table.Text) {
			p.byCode[p.read(c).code] = p.out.add(c.name, c.facts)
		}
	}
}

// write writes a select, or withColumn if the outputs only add to the columns that are there.
func (p *projection) write() {
	in := p.frame
	kept := 0
	for kept < min(len(in.columns), len(p.outputs)) && p.outputs[kept].column != nil &&
		p.outputs[kept].code == in.columns[kept].value(false).code && p.outputs[kept].column.held == in.columns[kept].held {
		kept++
	}
	if p.hasStar {
		p.out.spare = append(p.out.spare, in.spare...)
	}
	switch added := p.outputs[kept:]; {
	case p.hasStar && len(p.outputs) == 1:
	case kept > 0 && kept == len(in.columns) && in.open == nil && in.spare == nil && !in.joined && len(added) <= mostWithColumns:
		for _, o := range added {
			p.out.then("withColumn", quote(o.column.held), o.code)
		}
	default:
		p.out.then("select", mapped(p.outputs, func(o output) string {
			if o.column == nil {
				return o.name
			}
			return o.as(o.column.held)
		})...)
	}
}

// mostWithColumns keeps chains short: Spark analyses the whole plan again at each call.
const mostWithColumns = 8

func (p *projection) dropSpare() {
	if p.out.spare != nil {
		p.out.then("drop", mapped(p.out.spare, quote)...)
	}
	p.out.spare, p.out.names = nil, nil
}

// key translates a key of ORDER BY or DISTINCT ON, where the name of an output comes before that of a column.
func (p *projection) key(e syntax.Expr, items []item) value {
	i, found := itemAt(e, items)
	if ref, ok := e.(*syntax.Column); ok && len(ref.Parts) == 1 {
		for j, it := range items {
			isAlias := slices.ContainsFunc(p.written, func(w syntax.SelectItem) bool { return w.Expr == it.expr && w.Alias.Text != "" })
			if strings.EqualFold(it.name, ref.Parts[0].Text) && (!found || isAlias) {
				i, found = j, true
			}
		}
	}
	if found {
		return p.outputs[i].column.value(false)
	}
	return p.hold(p.expr(e), hintOf(e))
}

func (p *projection) sortKeys(order []syntax.OrderItem, items []item) (keys []string) {
	for _, key := range order {
		if !isA[*syntax.Star](key.Expr) {
			keys = append(keys, p.sortKey(p.key(key.Expr, items), key))
			continue
		}
		if p.out.open != nil {
			needTables(key.Span, "ORDER BY ALL")
		}
		for _, c := range p.out.columns {
			keys = append(keys, p.sortKey(c.value(false), key))
		}
	}
	return keys
}

// sortKey spells out where NULLs go, if there may be some and Spark would put them elsewhere.
func (t *translator) sortKey(v value, key syntax.OrderItem) string {
	direction, isDescending := "asc", key.Direction == syntax.Descending
	if isDescending {
		direction = "desc"
	}
	switch first := t.nullsFirst(key); {
	case !v.notNull && first == isDescending:
		direction += map[bool]string{true: "_nulls_first", false: "_nulls_last"}[first]
	case !isDescending:
		return v.arg()
	}
	if v.name != "" {
		return "F." + direction + "(" + v.name + ")"
	}
	return v.method(direction).code
}

func (t *translator) nullsFirst(key syntax.OrderItem) bool {
	return key.Nulls == syntax.NullsFirst || key.Nulls == syntax.NoNullOrder && t.isSpark() && key.Direction != syntax.Descending
}

func (s scope) limit(f *frame, method string, e syntax.Expr) {
	if e == nil {
		return
	}
	if v := s.nested().withFrame(&frame{}).expr(e); !v.is(table.Null) {
		f.then(method, number(min(s.whole(v, "a LIMIT or OFFSET", e.Pos()), 1<<31-1)).literal)
	}
}

// hintOf suggests a name for a column that holds an expression.
func hintOf(e syntax.Expr) string {
	var words []string
	syntax.Walk(e, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Column:
			words = append(words, e.Parts[len(e.Parts)-1].Text)
		case *syntax.Call:
			words = append(words, e.Name.Text)
			return e.Over == nil || len(e.Args) > 0
		}
		return len(words) < 2
	})
	if isA[*syntax.Column](e) {
		return words[0]
	}
	return slug(cmp.Or(strings.Join(words[:min(len(words), 2)], "_"), "value"))
}
