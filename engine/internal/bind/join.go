package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

func (f *fromClause) join(join *syntax.Join) (plan.Node, fields) {
	leftNode, left := f.source(join.Left)
	node := &plan.Join{Kind: join.Kind, Left: leftNode, Span: join.Span}
	var right fields
	if _, isTable := join.Right.(*syntax.TableRef); isTable {
		node.Right, right = f.source(join.Right)
	} else {
		// Any other source may read the columns to its left.
		around := f.setting
		f.outer = &enclosing{scope: scope{binder: f.binder, setting: around, fields: left, clause: joinOn}, lateral: true}
		node.Right, right = f.source(join.Right)
		node.Params, node.Args, f.setting = f.outer.params, f.outer.args, around
	}
	if node.Params != nil && join.Kind != syntax.InnerJoin && join.Kind != syntax.LeftJoin {
		fail(join.Right.Pos(), "Only an inner, a cross or a LEFT join can read the columns to its left.")
	}
	node.RightColumns = right.exprs()
	using := join.Using
	if join.Natural {
		for _, column := range left.listed("") {
			if right.find("", column.name, join.Span) != nil {
				using = append(using, syntax.Name{Node: join.Node, Text: column.name})
			}
		}
		if using == nil {
			fail(join.Span, "A NATURAL JOIN needs a column name that both tables have.")
		}
	}
	for i, name := range using {
		if !slices.ContainsFunc(using[:i], func(earlier syntax.Name) bool { return SameName(earlier.Text, name.Text) }) {
			left, right = f.merge(node, left, right, name)
		}
	}
	both := slices.Concat(left, right)
	if join.On != nil {
		on := scope{binder: f.binder, setting: f.setting, fields: both, clause: joinOn}
		node.Conditions = f.conjuncts(on.expr(join.On))
	}
	if join.Kind == syntax.RightJoin || join.Kind == syntax.FullJoin {
		mayBeNull(left.keep(func(f field) bool { return f.using == nil || !slices.Contains(node.RightColumns, f.expr) }).exprs())
	}
	if join.Kind == syntax.LeftJoin || join.Kind == syntax.FullJoin {
		mayBeNull(right.exprs())
	}
	if join.Unconditional && f.isSpark() {
		f.translate(diag.Span{Start: join.Span.End, End: join.Span.End}, " ON true")
	}
	if join.Kind == syntax.SemiJoin || join.Kind == syntax.AntiJoin {
		return node, left
	}
	return node, both
}

// usingColumn is the columns that USING has merged. From a FULL JOIN on, it is the first of them that is not NULL, in the type that holds them all.
type usingColumn struct {
	members   []*plan.Expr
	coalesced bool
}

func (f field) members() []*plan.Expr {
	if f.using == nil {
		return []*plan.Expr{f.expr}
	}
	return f.using.members
}

// merge joins on a column of USING, which then stands once, in the left one's place.
func (f *fromClause) merge(node *plan.Join, left, right fields, name syntax.Name) (fields, fields) {
	sides := [2]fields{slices.Clone(left), slices.Clone(right)}
	var values [2]*plan.Expr
	var places [2]int
	for i, side := range sides {
		if values[i] = side.find("", name.Text, name.Span); values[i] == nil {
			diag.Bail(diag.Invalidf(name.Span, "The %s side of this join has no column named %s.", [2]string{"left", "right"}[i], name.Text).Coded("unknown-using"))
		}
		places[i] = slices.IndexFunc(side, func(c field) bool { return !c.merged && SameName(c.name, name.Text) })
		side[places[i]].merged = true
	}
	node.Conditions = append(node.Conditions, f.operate("=", name.Span, values[:]...))
	merged, lead := field{name: left[places[0]].name, using: &usingColumn{}}, left[places[0]]
	if node.Kind == syntax.RightJoin {
		lead = right[places[1]]
	}
	merged.expr, merged.using.members = lead.expr, left[places[0]].members()
	if node.Kind != syntax.SemiJoin && node.Kind != syntax.AntiJoin {
		merged.using.members = slices.Concat(merged.using.members, right[places[1]].members())
	}
	if merged.using.coalesced = node.Kind == syntax.FullJoin || lead.using != nil && lead.using.coalesced; merged.using.coalesced {
		merged.expr = f.coalesce(merged.using.members, name.Span)
	}
	if f.isSpark() {
		// Spark lists the columns of USING first, which DuckDB's * would not.
		f.reordered, places[0] = true, len(node.Conditions)-1
	}
	return slices.Insert(sides[0], places[0], merged), sides[1]
}
