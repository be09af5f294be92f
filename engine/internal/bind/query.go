package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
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

func (in setting) with(q *syntax.Query) setting {
	for i := range q.With {
		in.ctes = &cte{syntax: &q.With[i], setting: in, recursive: q.Recursive}
	}
	return in
}

func hasEnding(q *syntax.Query) bool {
	return q.OrderBy != nil || q.Limit != nil || q.Offset != nil || q.Distribute.Keys != nil
}

// bare takes off parentheses that only group.
func bare(body syntax.Body) syntax.Body {
	if q, ok := body.(*syntax.Query); ok && q.With == nil && !hasEnding(q) {
		return bare(q.Body)
	}
	return body
}

func (b *binder) query(q *syntax.Query, in setting) *plan.Query {
	in = in.with(q)
	if sel, ok := bare(q.Body).(*syntax.Select); ok {
		return b.selectQuery(sel, q, in)
	}
	body := b.body(q.Body, in)
	if !hasEnding(q) {
		return body
	}
	node, columns := project(body, q.Span)
	query := &plan.Query{Names: body.Names, Outputs: columns}
	s := scope{binder: b, setting: in, clause: constants}
	for i, name := range distinctNames(body.Names) {
		s.fields = append(s.fields, field{name: name, expr: columns[i]})
	}
	tail := *q
	tail.OrderBy = mapped(q.OrderBy, func(key syntax.OrderItem) syntax.OrderItem {
		if column, ok := key.Expr.(*syntax.Column); !ok || len(column.Parts) > 1 || indexOfName(body.Names, column.Parts[0].Text) < 0 {
			if place := placeAmongItems(key.Expr, q.Body); place >= 0 {
				key.Expr = &syntax.Positional{Node: syntax.Node{Span: key.Expr.Pos()}, Index: place + 1}
			}
		}
		return key
	})
	if q.OrderBy == nil {
		tail.OrderBy = nil
	}
	query.Node = s.ending(&tail, query, nil).after(node)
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
		columns[i] = columnFor(output, query.Names[i], at)
	}
	return columns
}

func columnFor(output *plan.Expr, name string, at diag.Span) *plan.Expr {
	column := newColumn(name, output.Type, at)
	column.Spark = output.Spark
	return column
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
	if aliases != nil {
		names = slices.Clone(names)
	}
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
		name, sparkType := "col"+itoa(column), (*spark.Type)(nil)
		if b.isSpark() {
			name = "col" + itoa(column+1)
			values, sparkType = b.sparkColumn(list, column, values)
		}
		for i, value := range b.unify(values, list.Span) {
			node.Rows[i][column] = value
		}
		query.Names, node.Columns = append(query.Names, name), append(node.Columns, newColumn(name, node.Rows[0][column].Type, list.Span))
		node.Columns[column].Spark = sparkType
	}
	query.Outputs = node.Columns
	return query
}

func (b *binder) bindCTE(c *cte) *plan.Query {
	if c.used = true; c.query != nil {
		return c.query
	}
	q := c.syntax.Query
	var bound *plan.Query
	if op, ok := bare(q.Body).(*syntax.SetOp); ok && c.recursive && op.Op == "UNION" && !op.ByName {
		bound = b.recursive(c, op)
	} else {
		bound = b.query(q, c.setting)
	}
	// One projection for all uses, so that the query runs once. Each use makes its own columns, so those that only pass need no more here.
	columns := slices.Clone(bound.Outputs)
	for i, output := range columns {
		if output.Op != plan.Column {
			columns[i] = columnFor(output, bound.Names[i], q.Span)
		}
	}
	c.query = &plan.Query{Node: &plan.Project{Query: bound, Columns: columns}, Names: bound.Names, Outputs: columns}
	if !b.isSpark() || c.syntax.Columns != nil { // Spark keeps repeated names
		c.query.Names = renamed(bound.Names, c.syntax.Columns)
	}
	if len(b.views) == 0 {
		b.CTEs = append(b.CTEs, CTE{c.syntax, c.query})
	}
	return c.query
}
