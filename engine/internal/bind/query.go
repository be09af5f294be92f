package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// cte is a query of a WITH clause, in a list with those that it can see. It is
// bound when first used, so that a fault in an unused one does no harm.
type cte struct {
	syntax    *syntax.CTE
	setting   setting
	recursive bool
	query     *plan.Query
	used      bool
}

func (c *cte) find(name string) *cte {
	for ; c != nil && !SameName(c.syntax.Name.Text, name); c = c.setting.ctes {
	}
	return c
}

func (b *binder) query(q *syntax.Query, in setting) *plan.Query {
	for i := range q.With {
		in.ctes = &cte{syntax: &q.With[i], setting: in, recursive: q.Recursive}
	}
	if sel, ok := q.Body.(*syntax.Select); ok {
		return b.selectQuery(sel, q, in)
	}
	body := b.body(q.Body, in)
	if q.OrderBy == nil && q.Limit == nil && q.Offset == nil {
		return body
	}
	node, columns := project(body, q.Span)
	query := &plan.Query{Names: body.Names, Outputs: columns}
	s := scope{binder: b, setting: in, clause: constants}
	for i, name := range distinctNames(body.Names) {
		s.fields = append(s.fields, field{name: name, expr: columns[i]})
	}
	query.Node = s.ending(q, query, nil).after(node)
	return query
}

func (b *binder) body(body syntax.Body, in setting) *plan.Query {
	switch body := body.(type) {
	case *syntax.Select:
		return b.selectQuery(body, &syntax.Query{Node: body.Node, Body: body}, in)
	case *syntax.Values:
		return b.values(body, in, nil)
	case *syntax.SetOp:
		return b.setOp(body, in)
	}
	return b.query(body.(*syntax.Query), in)
}

func columnsFor(query *plan.Query, at diag.Span) []*plan.Expr {
	columns := make([]*plan.Expr, len(query.Outputs))
	for i, output := range query.Outputs {
		columns[i] = newColumn(query.Names[i], output.Type, at)
	}
	return columns
}

// project closes a query, giving its outputs columns of their own.
func project(query *plan.Query, at diag.Span) (plan.Node, []*plan.Expr) {
	columns := columnsFor(query, at)
	return &plan.Project{Query: query, Columns: columns}, columns
}

// distinctNames numbers repeated names as DuckDB does: x, x_1, x_2.
func distinctNames(names []string) []string {
	repeats := make(map[string]int, len(names))
	return mapped(names, func(name string) string {
		for unique := name; ; {
			if _, taken := repeats[Fold(unique)]; !taken {
				repeats[Fold(unique)] = 0
				return unique
			}
			repeats[Fold(name)]++
			unique = name + "_" + itoa(repeats[Fold(name)])
		}
	})
}

func renamed(names []string, aliases []syntax.Name) []string {
	names = slices.Clone(names)
	for i := range min(len(names), len(aliases)) {
		names[i] = aliases[i].Text
	}
	return distinctNames(names)
}

// values binds a VALUES list. In an INSERT, fit gives each value its column's type, and nil its default.
func (b *binder) values(list *syntax.Values, in setting, fit func(column int, value *plan.Expr) *plan.Expr) *plan.Query {
	s := scope{binder: b, setting: in, clause: constants}
	node, width := &plan.Values{Rows: make([][]*plan.Expr, len(list.Rows))}, len(list.Rows[0])
	for i := range list.Rows {
		node.Rows[i] = make([]*plan.Expr, width)
	}
	query := &plan.Query{Node: node}
	for column := range width {
		values := make([]*plan.Expr, len(list.Rows))
		for i, row := range list.Rows {
			if row[column] != nil {
				values[i] = s.expr(row[column])
			} else if fit == nil {
				unsupported(list.Span, "DEFAULT in this form of INSERT")
			}
			if fit != nil {
				values[i] = fit(column, values[i])
			}
		}
		for i, value := range b.unify(values, list.Span) {
			node.Rows[i][column] = value
		}
		name := "col" + itoa(column)
		query.Names, node.Columns = append(query.Names, name), append(node.Columns, newColumn(name, node.Rows[0][column].Type, list.Span))
	}
	query.Outputs = node.Columns
	return query
}

func (b *binder) setOp(op *syntax.SetOp, in setting) *plan.Query {
	left, right := b.body(op.Left, in), b.body(op.Right, in)
	if op.ByName {
		names := slices.Clone(left.Names)
		for _, name := range right.Names {
			if indexOfName(names, name) < 0 {
				names = append(names, name)
			}
		}
		left, right = b.byName(left, names, op.Span), b.byName(right, names, op.Span)
	}
	checkWidths(op, left, right)
	types := make([]table.Type, len(left.Outputs))
	for i := range types {
		types[i] = fn.Union(left.Outputs[i].Type, right.Outputs[i].Type)
	}
	node := &plan.SetOp{Op: op.Op, All: op.All, Left: b.castOutputs(left, types), Right: b.castOutputs(right, types)}
	node.Columns = columnsFor(node.Left, op.Span)
	return &plan.Query{Node: node, Names: left.Names, Outputs: node.Columns}
}

func checkWidths(op *syntax.SetOp, left, right *plan.Query) {
	if len(left.Outputs) != len(right.Outputs) {
		diag.Bail(diag.Invalidf(op.Right.Pos(), "Both sides of %s need the same number of columns: the first has %d and this one has %d.", op.Op, len(left.Outputs), len(right.Outputs)).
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

func (b *binder) bindCTE(c *cte) *plan.Query {
	if c.used = true; c.query != nil {
		return c.query
	}
	q := c.syntax.Query
	var bound *plan.Query
	if op, ok := q.Body.(*syntax.SetOp); ok && c.recursive && op.Op == "UNION" && q.With == nil && !op.ByName {
		bound = b.recursive(c, op)
	}
	if bound == nil {
		bound = b.query(q, c.setting)
	}
	// One projection for all uses, so that the query runs once.
	node, columns := project(bound, q.Span)
	c.query = &plan.Query{Node: node, Names: renamed(bound.Names, c.syntax.Columns), Outputs: columns}
	if len(b.views) == 0 {
		b.CTEs = append(b.CTEs, CTE{c.syntax, c.query})
	}
	return c.query
}

// recursive binds a CTE of WITH RECURSIVE, or returns nil if it does not read itself.
func (b *binder) recursive(c *cte, op *syntax.SetOp) *plan.Query {
	q := c.syntax.Query
	if !mentions(op.Right.Pos().Text(b.Source), c.syntax.Name.Text) {
		return nil
	}
	seed := b.body(op.Left, c.setting)
	previous := &plan.Previous{Columns: columnsFor(seed, q.Span)}
	self := &cte{syntax: c.syntax, setting: c.setting, query: &plan.Query{Node: previous, Names: renamed(seed.Names, c.syntax.Columns), Outputs: previous.Columns}}
	step := b.body(op.Right, setting{ctes: self, outer: c.setting.outer})
	if !self.used || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		unsupported(q.Span, "this form of recursive query")
	}
	checkWidths(op, seed, step)
	step = b.castOutputs(step, mapped(seed.Outputs, func(e *plan.Expr) table.Type { return e.Type }))
	node := &plan.Recursive{Seed: seed, Step: step, Previous: previous, All: op.All, Columns: columnsFor(seed, q.Span)}
	return &plan.Query{Node: node, Names: seed.Names, Outputs: node.Columns}
}

// mentions reports whether a name occurs as a token of some SQL.
func mentions(sql, name string) bool {
	return slices.ContainsFunc(syntax.Tokens(sql), func(token syntax.Token) bool {
		text := token.Span.Text(sql)
		return SameName(text, name) || token.Kind == syntax.QuotedNameToken && SameName(text, text[:1]+name+text[:1])
	})
}
