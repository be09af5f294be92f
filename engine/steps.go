package engine

import (
	"cmp"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Step is a table that a query passes through on the way to its result.
type Step struct {
	Within string `json:"within,omitempty"` // the CTE that it is part of, "subquery", or empty for the main query
	Clause string `json:"clause"`           // FROM, WHERE, GROUP BY, HAVING, Windows or QUALIFY; or Result, for a finished CTE
	Rows   int    `json:"rows"`

	query *plan.Query
	end   int // of its query's text; inner queries end first, and run first
}

// Steps lists the tables before the result, in the order in which they are made. A subquery that runs once for each outer row has none.
func (r *Result) Steps() []Step {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	whole, isQuery := r.statement.tree.(*syntax.Query)
	if !isQuery {
		return nil
	}
	var steps []Step
	add := func(step Step) {
		var computed bool
		if step.Rows, computed = r.run.RowCount(step.query.Node); computed && len(step.query.Outputs) > 0 {
			steps = append(steps, step)
		}
	}
	for _, block := range r.statement.facts.Selects {
		for _, stage := range block.Stages {
			add(Step{Within: r.within(block.Syntax, whole), Clause: stage.Clause, query: stage.Query, end: block.Syntax.Span.End})
		}
	}
	for _, cte := range r.statement.facts.CTEs {
		add(Step{Within: cte.Syntax.Name.Text, Clause: "Result", query: cte.Query, end: cte.Syntax.Span.End})
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.end, b.end) })
	return steps
}

func (r *Result) within(sel *syntax.Select, whole *syntax.Query) string {
	if isPart(sel, whole.Body) {
		return ""
	}
	for _, cte := range r.statement.facts.CTEs {
		if isPart(sel, cte.Syntax.Query.Body) {
			return cte.Syntax.Name.Text
		}
	}
	return "subquery"
}

// isPart reports whether a SELECT is a query's body, or a side of its set operations.
func isPart(sel *syntax.Select, body syntax.Body) bool {
	switch body := body.(type) {
	case *syntax.SetOp:
		return isPart(sel, body.Left) || isPart(sel, body.Right)
	case *syntax.Query:
		return isPart(sel, body.Body)
	}
	return body == syntax.Body(sel)
}

// Step gives the table of one of the Steps as a result of its own, whose values can be explained.
func (r *Result) Step(index int) (*Result, error) {
	steps := r.Steps()
	if index < 0 || index >= len(steps) {
		return nil, diag.Invalidf(diag.Span{}, "The query has no step %d.", index+1)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	rows, err := r.run.Table(steps[index].query)
	if err != nil {
		return nil, err
	}
	return &Result{Table: rows, Catalog: r.Catalog, statement: r.statement, query: steps[index].query, mutex: r.mutex, run: r.run}, nil
}
