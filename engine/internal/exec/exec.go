// Package exec runs plans, a column at a time.
//
// Operators work out which rows come out and in what order; the values follow
// only when something reads them. A Run is for one goroutine, though its loops
// use every core.
package exec

import (
	"context"
	"fmt"
	"math"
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
	// Contrary reverses the rows that each window and grouping gives.
	Contrary bool

	pool    par.Pool
	top     *env
	needed  map[plan.Node][]*plan.Expr
	matches map[matchKey]*plan.Match
	orders  map[*plan.InnerJoins]plan.Node // as settled by the first run of each
	calls   map[*plan.Call]*CallRun
}

// env is the setting of one run of a subquery or of one step of a recursion.
type env struct {
	*Run
	outer  *env
	params map[*plan.Expr]*table.Column // see needs
	done   map[plan.Node]*relation
}

// New starts a run. See par.New for the grain.
func New(ctx context.Context, grain int) *Run {
	run := &Run{
		pool: par.New(ctx, grain), needed: map[plan.Node][]*plan.Expr{}, matches: map[matchKey]*plan.Match{},
		orders: map[*plan.InnerJoins]plan.Node{}, calls: map[*plan.Call]*CallRun{},
	}
	run.top = &env{Run: run, done: map[plan.Node]*relation{}}
	return run
}

// Follow makes whatever is computed from now on follow another context.
func (r *Run) Follow(ctx context.Context) { r.pool = par.New(ctx, r.pool.Grain()) }

// Pool is the cores that the run may use.
func (r *Run) Pool() par.Pool { return r.pool }

// Table computes a query's result.
func (r *Run) Table(query *plan.Query) (*table.Table, error) {
	columns, err := r.top.outputs(query)
	if err == nil {
		err = r.pool.Err() // a sort that is cancelled says nothing, and what is made from it is wrong
	}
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
	// A node runs in the outermost env that has all that it needs, so the runs inside that one share its rows.
	for e != e.top && !slices.ContainsFunc(e.needs(node), func(needed *plan.Expr) bool { return e.params[needed] != nil }) {
		e = e.outer
	}
	if rel, ok := e.done[node]; ok {
		return rel, nil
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

// needs lists what a node reads from the envs around it: parameters, and the first column of a recursion's previous step.
func (r *Run) needs(node plan.Node) []*plan.Expr {
	needed, known := r.needed[node]
	if known {
		return needed
	}
	var own []*plan.Expr // which the node itself provides to its parts
	switch node := node.(type) {
	case *plan.Previous:
		return node.Columns[:1]
	case *plan.Recursive:
		own = node.Previous.Columns
	case *plan.Join:
		own = node.Params
	}
	need := func(exprs, but []*plan.Expr) {
		for _, expr := range exprs {
			if !slices.Contains(needed, expr) && !slices.Contains(but, expr) {
				needed = append(needed, expr)
			}
		}
	}
	inputs, exprs := node.Reads()
	plan.Visit(exprs, func(e *plan.Expr) bool {
		if e.Op == plan.Param {
			need([]*plan.Expr{e}, nil)
		} else if e.Subquery != nil {
			need(r.needs(e.Subquery.Query), e.Subquery.Params)
		}
		return e.Has(plan.HasParam | plan.HasSubquery)
	})
	for _, input := range inputs {
		need(r.needs(input), own)
	}
	r.needed[node] = needed
	return needed
}

// dependsOnEnv reports whether an expression's values over the same rows may differ from one env to the next.
func dependsOnEnv(expr *plan.Expr) bool {
	return expr.Has(plan.HasParam | plan.HasSubquery | plan.HasVolatile)
}

func (e *env) operate(node plan.Node) (*relation, error) {
	switch node := node.(type) {
	case *plan.Scan:
		return relationOf(node.Columns, node.Table.Columns), nil
	case *plan.Values:
		return e.writtenRows(node)
	case *plan.Join:
		return e.join(node)
	case *plan.InnerJoins:
		return e.innerJoins(node)
	case *plan.SetOp:
		return e.setOp(node)
	case *plan.Limit:
		return e.limit(node)
	case *plan.Recursive:
		rel, _, err := e.recursive(node, math.MaxInt)
		return rel, err
	}
	inputs, _ := node.Reads()
	input, err := e.rowsOf(inputs[0])
	if view, ok := node.(*plan.Foreign); ok {
		err = diag.Move(view.Span, err)
	}
	if err != nil {
		return nil, err
	}
	return e.transform(node, input)
}

// unordered passes on the rows of an operator that promises no order.
func (e *env) unordered(rel *relation, err error) (*relation, error) {
	if err != nil || !e.Contrary {
		return rel, err
	}
	backwards := table.Sequence[int32](rel.rows)
	slices.Reverse(backwards)
	return rel.take(backwards), nil
}

// transform runs an operator of one input.
func (e *env) transform(node plan.Node, input *relation) (*relation, error) {
	switch node := node.(type) {
	case *plan.Filter:
		return e.filterBeforeSorting(node, input)
	case *plan.Foreign:
		return foreign(node, input), nil
	case *plan.Project:
		return e.project(node, input), nil
	case *plan.Aggregate:
		return e.unordered(e.aggregate(node, input))
	case *plan.Window:
		return e.unordered(e.window(node, input))
	case *plan.Unnest:
		return e.unnest(node, input)
	case *plan.Distinct:
		return e.distinct(node, input)
	case *plan.Sort:
		return e.sort(node, input)
	}
	return nil, fmt.Errorf("no operator for %T", node)
}

func (e *env) project(node *plan.Project, input *relation) *relation {
	rel := newRelation(input.rows)
	rel.window = input.window
	for i, output := range node.Query.Outputs {
		rel.columns[node.Columns[i]] = e.column(input, output)
	}
	return rel
}

// foreign moves the faults that arise when a view's columns are read to where the view is named.
func foreign(node *plan.Foreign, input *relation) *relation {
	rel := newRelation(input.rows)
	rel.window = input.window
	for expr, c := range input.columns {
		rel.columns[expr] = derived(rel.rows, []*column{c}, func(_ int, from []*column) (*table.Column, error) {
			value, err := from[0].get()
			return value, diag.Move(node.Span, err)
		})
		rel.columns[expr].passes = true
	}
	return rel
}
