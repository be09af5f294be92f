package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// perParams calls run once for each distinct row of args, with the rows that
// have it. It returns the number of each row's run.
func (e *env) perParams(params []*plan.Expr, args []*table.Column, rows int, run func(inner *env, rows []int32) error) ([]int32, error) {
	if len(params) == 0 && rows > 0 {
		return make([]int32, rows), run(e.inner(), span(0, rows))
	}
	runOf, examples := e.distinctKeys(side{rows, args})
	runs := grouped(runOf, len(examples))
	for i := range examples {
		if err := e.pool.Err(); err != nil {
			return nil, err
		}
		inner, alike := e.inner(), runs.rows[runs.starts[i]:runs.ends[i]]
		for j, param := range params {
			inner.params[param] = args[j].Repeat(int(alike[0]), 1)
		}
		if err := run(inner, alike); err != nil {
			return nil, err
		}
	}
	return runOf, nil
}

func (b *batch) subquery(expr *plan.Expr, args []*table.Column) (*table.Column, error) {
	sub, query := expr.Subquery, expr.Subquery.Query
	if filter, aggregate := b.joinable(sub); filter != nil {
		return b.decorrelated(expr, filter, aggregate, args)
	}
	var scalars []*table.Column
	answers := newAnswers(b.rows)
	runOf, err := b.perParams(sub.Params, args[:len(sub.Params)], b.rows, func(inner *env, rows []int32) error {
		rel, err := inner.rowsOf(query.Node)
		if err != nil {
			return err
		}
		if sub.Kind == syntax.Exists {
			for _, row := range rows {
				answers.holds[row] = rel.rows > 0
			}
			return nil
		}
		values, err := inner.value(rel, query.Outputs[0])
		switch {
		case err != nil:
			return err
		case sub.Kind == syntax.Any:
			left := args[len(args)-1]
			if len(rows) < b.rows {
				left = left.Take(rows)
			}
			if sub.Op == "=" && values.Type().Fields == nil && b.worthIndexing(rel, query.Outputs, len(rows)) {
				found, err := b.byIndex(rel, query.Outputs, []*table.Column{left})
				if err == nil {
					answers.record(left, values, rows, func(i int) bool { return found.of[i] >= 0 })
				}
				return err
			}
			if sub.ByField {
				return b.compareRows(sub.Op, left, values, rows, answers)
			}
			b.compareWithAny(sub.Op, left, values, rows, answers)
			return nil
		case rel.rows > 1:
			return tooManyRows(expr, rel.rows)
		}
		scalars = append(scalars, values.Repeat(rel.rows-1, 1))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if sub.Kind == syntax.Scalar {
		return table.Concat(scalars...).Take(runOf), nil
	}
	return answers.column(), nil
}

func tooManyRows(subquery *plan.Expr, rows int) error {
	return diag.Invalidf(subquery.Span, "This subquery stands for one value, but it gives %d rows.", rows).Coded("subquery-rows").
		Hintf("Aggregate them, add LIMIT 1, or compare with IN.")
}

// joinable recognises the usual correlated subquery: a filter on rows that are the same
// for all parameters, with at most one group's aggregates on top.
func (r *Run) joinable(sub *plan.Subquery) (*plan.Filter, *plan.Aggregate) {
	node, exprs := sub.Query.Node, slices.Clip(sub.Query.Outputs)
	aggregate, _ := node.(*plan.Aggregate)
	if aggregate != nil {
		isOrdered := func(call *plan.Call) bool { return call.Order != nil }
		if sub.Kind != syntax.Scalar || aggregate.Keys != nil || aggregate.Sets != nil || slices.ContainsFunc(aggregate.Calls, isOrdered) {
			return nil, nil
		}
		_, inputs := aggregate.Reads()
		node, exprs = aggregate.Input, append(exprs, inputs...)
	}
	filter, _ := node.(*plan.Filter)
	if filter == nil || sub.Kind == syntax.Any || sub.Params == nil ||
		slices.ContainsFunc(append(exprs, filter.Conditions...), func(e *plan.Expr) bool { return e != nil && e.Has(plan.HasSubquery) }) ||
		slices.ContainsFunc(r.needs(filter.Input), func(needed *plan.Expr) bool { return slices.Contains(sub.Params, needed) }) {
		return nil, nil
	}
	return filter, aggregate
}

// narrowed drops the rows that fail a correlated filter whatever its parameters, and gives what is left to match.
// It keeps them after a fault, which may lie in a row that nothing matches, and where an index of them all may be used again.
func (e *env) narrowed(input *relation, filter *plan.Filter) (*relation, *plan.Match) {
	if fixed := slices.DeleteFunc(slices.Clone(filter.Conditions), dependsOnEnv); e == e.top && len(fixed) > 0 {
		if rows, err := e.matching(input, fixed); err == nil {
			varying := slices.DeleteFunc(slices.Clone(filter.Conditions), func(c *plan.Expr) bool { return !dependsOnEnv(c) })
			return input.take(rows), plan.NewMatch(varying, plan.ParamSide)
		}
	}
	return input, e.match(matchKey{node: filter}, filter.Conditions, plan.ParamSide)
}

// decorrelated answers a joinable subquery for all its parameters at once, by joining them to the filter's input.
func (b *batch) decorrelated(expr *plan.Expr, filter *plan.Filter, aggregate *plan.Aggregate, args []*table.Column) (*table.Column, error) {
	sub := expr.Subquery
	input, err := b.rowsOf(filter.Input)
	if err != nil {
		return nil, err
	}
	input, m := b.narrowed(input, filter)
	params := relationOf(sub.Params, args)
	var runOf, examples []int32
	if sub.Kind == syntax.Exists && m.Rest == nil { // a row costs one look, so repeats may stay
		runOf = span(0, b.rows)
	} else {
		runOf, examples = b.distinctKeys(side{b.rows, args})
		params = params.take(examples)
	}
	p, err := b.pairing(m, params, input)
	if err != nil {
		return nil, err
	}
	if sub.Kind == syntax.Exists {
		found, err := b.partnered(p)
		answers := newAnswers(b.rows)
		for row, run := range runOf {
			answers.holds[row] = found.Has(int(run))
		}
		return answers.column(), err
	}
	var parts []*table.Column
	err = b.inChunks(p, func(passed pairs, lo, hi int) error {
		edges, only := make([]int32, hi-lo+1), make([]int32, hi-lo)
		for _, run := range passed.left {
			edges[int(run)-lo+1]++
		}
		for i := range only {
			if only[i] = edges[i]; edges[i+1] == 0 {
				only[i] = -1
			} else if edges[i+1] > 1 && aggregate == nil {
				return tooManyRows(expr, int(edges[i+1]))
			}
			edges[i+1] += edges[i]
		}
		rel := p.relation(passed, false)
		if aggregate != nil {
			rows := rel
			rel = params.take(span(lo, hi))
			b.addCalls(rel, aggregate.Calls, groups{input: rows, sorted: rows, edges: edges})
			only = span(0, hi-lo)
		}
		values, err := b.value(rel, sub.Query.Outputs[0])
		if err == nil {
			parts = append(parts, values.Take(only))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return table.Concat(parts...).Take(runOf), nil
}
