// Package exec runs plans, a column at a time.
//
// Operators work out which rows come out and in what order; the values follow
// only when something reads them. A Run is for one goroutine, though its loops
// use every core.
package exec

import (
	"context"
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Run is one execution of a statement. It remembers the rows of every node.
type Run struct {
	// TiesRemain is set if pinning left an order open that may matter; see plan.Window.Fragile.
	TiesRemain bool

	pool    par.Pool
	top     *env
	varying map[plan.Node]bool
	indexes map[*plan.Filter]*index
	windows map[*plan.Spec]*WindowRun
}

// env is the setting of one run of a subquery or of one step of a recursion.
type env struct {
	*Run
	outer  *env
	params map[*plan.Expr]*table.Column
	done   map[plan.Node]*relation
}

// New starts a run. See par.New for the grain.
func New(ctx context.Context, grain int) *Run {
	run := &Run{pool: par.New(ctx, grain), varying: map[plan.Node]bool{}, indexes: map[*plan.Filter]*index{}, windows: map[*plan.Spec]*WindowRun{}}
	run.top = &env{Run: run, done: map[plan.Node]*relation{}}
	return run
}

// Follow makes whatever is computed from now on follow another context.
func (r *Run) Follow(ctx context.Context) { r.pool = par.New(ctx, r.pool.Grain()) }

// Table computes a query's result.
func (r *Run) Table(query *plan.Query) (*table.Table, error) {
	columns, err := r.top.outputs(query)
	if err != nil {
		return nil, err
	}
	return &table.Table{Names: query.Names, Columns: columns}, nil
}

// OrderRuns gives where each run of rows starts that the query's ORDER BY ranks
// equal, and last the row count; or nil. The query must have been computed.
func (r *Run) OrderRuns(query *plan.Query) []int32 {
	if runs := r.top.done[query.Node].runs; runs != nil {
		return runs()
	}
	return nil
}

func (e *env) inner() *env {
	return &env{Run: e.Run, outer: e, params: map[*plan.Expr]*table.Column{}, done: map[plan.Node]*relation{}}
}

func (e *env) outputs(query *plan.Query) ([]*table.Column, error) {
	rel, err := e.rowsOf(query.Node)
	if err != nil {
		return nil, err
	}
	return e.values(rel, query.Outputs)
}

func (e *env) rowsOf(node plan.Node) (*relation, error) {
	if e != e.top && !e.varies(node) {
		e = e.top
	}
	if rel, ok := e.done[node]; ok {
		return rel, nil
	}
	if _, isPrevious := node.(*plan.Previous); isPrevious {
		return e.outer.rowsOf(node)
	}
	rel, err := e.operate(node)
	if err == nil {
		err = e.pool.Err()
	}
	if err != nil {
		return nil, err
	}
	rel.owner, e.done[node] = e, rel
	return rel, nil
}

// varies reports whether a node's rows may differ from one env to the next.
func (r *Run) varies(node plan.Node) bool {
	varies, known := r.varying[node]
	if known {
		return varies
	}
	_, varies = node.(*plan.Previous)
	inputs, exprs := node.Reads()
	plan.Visit(exprs, func(e *plan.Expr) bool {
		varies = varies || e.Has(plan.HasParam|plan.HasVolatile) || e.Subquery != nil && r.varies(e.Subquery.Query)
		return e.Has(plan.HasSubquery)
	})
	r.varying[node] = varies || slices.ContainsFunc(inputs, r.varies)
	return r.varying[node]
}

func (e *env) operate(node plan.Node) (*relation, error) {
	switch node := node.(type) {
	case *plan.Scan:
		return relationOf(node.Columns, node.Table.Columns), nil
	case *plan.Values:
		return e.writtenRows(node)
	case *plan.Filter:
		return e.filter(node)
	case *plan.Join:
		return e.join(node)
	case *plan.SetOp:
		return e.setOp(node)
	case *plan.Recursive:
		return e.recursive(node)
	case *plan.Foreign:
		return e.foreign(node)
	}
	inputs, _ := node.Reads()
	input, err := e.rowsOf(inputs[0])
	if err != nil {
		return nil, err
	}
	switch node := node.(type) {
	case *plan.Project:
		return e.project(node, input), nil
	case *plan.Aggregate:
		return e.aggregate(node, input)
	case *plan.Window:
		return e.window(node, input)
	case *plan.Unnest:
		return e.unnest(node, input)
	case *plan.Distinct:
		return e.distinct(node, input)
	case *plan.Sort:
		return e.sort(node, input)
	case *plan.Limit:
		return e.limit(node, input)
	}
	return nil, fmt.Errorf("no operator for %T", node)
}

func (e *env) project(node *plan.Project, input *relation) *relation {
	rel := newRelation(input.rows)
	for i, output := range node.Query.Outputs {
		rel.columns[node.Columns[i]] = e.column(input, output)
	}
	return rel
}

// foreign moves the faults of a view, now or when its columns are read, to where the view is named.
func (e *env) foreign(node *plan.Foreign) (*relation, error) {
	input, err := e.rowsOf(node.Input)
	if err != nil {
		return nil, diag.Move(node.Span, err)
	}
	rel := newRelation(input.rows)
	for expr, c := range input.columns {
		rel.columns[expr] = &column{from: []*column{c}, passes: true, compute: func() (*table.Column, error) {
			value, err := c.get()
			return value, diag.Move(node.Span, err)
		}}
	}
	return rel, nil
}
