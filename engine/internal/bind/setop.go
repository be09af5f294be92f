package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// branchesOf lists the queries of a chain of like unions as one operation, since all of them settle its types together.
func branchesOf(op *syntax.SetOp) []syntax.Body {
	if left, ok := bare(op.Left).(*syntax.SetOp); ok && op.Op == "UNION" && left.Op == op.Op && left.ByName == op.ByName && left.All == op.All {
		return append(branchesOf(left), op.Right)
	}
	return []syntax.Body{op.Left, op.Right}
}

func (b *binder) setOp(op *syntax.SetOp, in setting) *plan.Query {
	branches := branchesOf(op)
	inputs := mapped(branches, func(branch syntax.Body) *plan.Query { return b.body(branch, in) })
	if op.ByName {
		b.onlyDuckDB(op.Span, "BY", "Spark SQL has no UNION BY NAME. Select the same columns in the same order.")
		var names []string
		for _, input := range inputs {
			for _, name := range input.Names {
				if indexOfName(names, name) < 0 {
					names = append(names, name)
				}
			}
		}
		inputs = mapped(inputs, func(input *plan.Query) *plan.Query { return b.byName(input, names, op.Span) })
	}
	for i, input := range inputs {
		checkWidths(op.Op, inputs[0], input, branches[i].Pos())
	}
	if b.isSpark() {
		inputs = b.sparkBranches(op.Op, branches, inputs)
	}
	return b.combined(op, inputs)
}

func (b *binder) combined(op *syntax.SetOp, inputs []*plan.Query) *plan.Query {
	types := typesOf(inputs[0])
	for _, input := range inputs[1:] {
		for i, output := range input.Outputs {
			types[i] = fn.Union(types[i], output.Type)
		}
	}
	node := &plan.SetOp{Op: op.Op, All: op.All, Inputs: mapped(inputs, func(input *plan.Query) *plan.Query { return b.castOutputs(input, types) })}
	node.Columns = columnsFor(node.Inputs[0], op.Span)
	return &plan.Query{Node: node, Names: inputs[0].Names, Outputs: node.Columns}
}

func typesOf(query *plan.Query) []table.Type {
	return mapped(query.Outputs, func(e *plan.Expr) table.Type { return e.Type })
}

func checkWidths(op string, first, other *plan.Query, at diag.Span) {
	if len(first.Outputs) != len(other.Outputs) {
		diag.Bail(diag.Invalidf(at, "Both sides of %s need the same number of columns: the first has %d and this one has %d.", op, len(first.Outputs), len(other.Outputs)).Coded("column-count").
			Hintf("Select the same columns in the same order; NULL can stand for a missing one."))
	}
}

func (b *binder) byName(query *plan.Query, names []string, at diag.Span) *plan.Query {
	if !slices.Equal(distinctNames(query.Names), query.Names) {
		fail(at, "BY NAME needs every column to have a name of its own.")
	}
	return &plan.Query{Node: query.Node, Names: names, Outputs: mapped(names, func(name string) *plan.Expr {
		if i := indexOfName(query.Names, name); i >= 0 {
			return query.Outputs[i]
		}
		return b.null(table.Null.Type(), at)
	})}
}

func (b *binder) castOutputs(query *plan.Query, types []table.Type) *plan.Query {
	cast := &plan.Query{Node: query.Node, Names: query.Names, Outputs: make([]*plan.Expr, len(types))}
	for i, typ := range types {
		cast.Outputs[i] = b.cast(query.Outputs[i], typ)
	}
	return cast
}

// placeAmongItems finds a key of a set operation's ORDER BY in the SELECT list of any branch, or returns -1.
func placeAmongItems(key syntax.Expr, body syntax.Body) int {
	if _, isPlace := key.(*syntax.Literal); isPlace {
		return -1
	}
	spell := func(e syntax.Expr) string {
		if column, ok := e.(*syntax.Column); ok {
			return column.Parts[len(column.Parts)-1].Text
		}
		return syntax.ColumnName(e, func(w *syntax.Window) *syntax.Window { return w })
	}
	switch body := body.(type) {
	case *syntax.Query:
		return placeAmongItems(key, body.Body)
	case *syntax.SetOp:
		if body.ByName {
			break
		}
		if place := placeAmongItems(key, body.Left); place >= 0 {
			return place
		}
		return placeAmongItems(key, body.Right)
	case *syntax.Select:
		for place, item := range body.Items {
			if _, isStar := item.Expr.(*syntax.Star); isStar {
				break
			}
			if text := spell(key); SameName(text, item.Alias.Text) || text == spell(item.Expr) {
				return place
			}
		}
	}
	return -1
}

// recursive binds a union in WITH RECURSIVE, whose last branch may read the rows of the step before.
func (b *binder) recursive(c *cte, op *syntax.SetOp) *plan.Query {
	q := c.syntax.Query
	if hasEnding(q) {
		diag.Bail(diag.Invalidf(q.Span, "A recursive query cannot have ORDER BY, LIMIT or OFFSET.").Hintf("Put them on the query that reads it."))
	}
	in := c.setting.with(q)
	seed := b.body(op.Left, in)
	previous := &plan.Previous{Columns: columnsFor(seed, q.Span)}
	mayBeNull(previous.Columns)
	self := &cte{syntax: c.syntax, setting: in, query: &plan.Query{Node: previous, Names: renamed(seed.Names, c.syntax.Columns), Outputs: previous.Columns}}
	step := b.body(op.Right, setting{ctes: self, outer: in.outer})
	checkWidths(op.Op, seed, step, op.Right.Pos())
	if step = b.castOutputs(step, typesOf(seed)); !self.used {
		return b.combined(op, []*plan.Query{seed, step})
	}
	node := &plan.Recursive{Seed: seed, Step: step, Previous: previous, All: op.All, Columns: columnsFor(seed, q.Span)}
	mayBeNull(node.Columns)
	return &plan.Query{Node: node, Names: seed.Names, Outputs: node.Columns}
}
