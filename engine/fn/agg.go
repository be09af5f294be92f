package fn

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Every aggregate has one kernel, over frames. GROUP BY hands it one frame per group.
func aggregates() []*Func {
	funcs := slices.Concat(sumAggregates(), pickAggregates(), quantileAggregates(), collectAggregates(), statAggregates())
	for _, f := range funcs {
		if f.Class = Aggregate; f.Group == "" {
			f.Group = "Aggregates"
		}
	}
	return funcs
}

// overSample makes an example of a call over a small table with a tie.
func overSample(call string) string {
	return "SELECT id, x, " + call + " FROM (VALUES (1, 10), (2, 20), (3, 20), (4, 40)) t(id, x)"
}

// runningExample makes an example of a running aggregate.
func runningExample(call string) string { return overSample(call + " OVER (ORDER BY id)") }

// framedOver is the type rule of a framed function whose types are all fixed.
func framedOver(result table.Kind, kernel FramedKernel, params ...table.Kind) func(Call) (Bound, error) {
	return func(call Call) (Bound, error) {
		if len(call.Args) != len(params) {
			return Bound{}, NoMatch(call)
		}
		bound := Bound{Result: result.Type(), Framed: kernel}
		for i, param := range params {
			if !castsImplicitly(call.Args[i], param.Type()) {
				return Bound{}, NoMatch(call)
			}
			bound.Args = append(bound.Args, param.Type())
		}
		return bound, nil
	}
}

// keptTypes are the arguments' own types, for a function that takes them as they come.
func keptTypes(call Call) []table.Type {
	types := make([]table.Type, len(call.Args))
	for i, arg := range call.Args {
		types[i] = arg.Type
	}
	return types
}

// foldTo folds each frame into one value; finish reports false for NULL.
func foldTo[S any, R table.Scalar](in *window.Input, result table.Type, m window.Monoid[S], finish func(S) (R, bool)) (*table.Column, error) {
	values, nulls := make([]R, in.Frames.Len()), table.NewBitmap(in.Frames.Len())
	err := window.Fold(in, m, func(first int, states []S) {
		for i, state := range states {
			var ok bool
			if values[first+i], ok = finish(state); !ok {
				nulls.Set(first + i)
			}
		}
	})
	return table.New(result, values, nulls), err
}

// rowByRow makes a monoid from the state of a single row.
func rowByRow[S any](in *window.Input, ofRow func(row int) S, merge func(a, b S) S) window.Monoid[S] {
	skip := in.Skip
	return window.Monoid[S]{Merge: merge, Scan: func(states []S, state S, row, step int) {
		for i := range states {
			if !skip.Has(row) {
				state = merge(state, ofRow(row))
			}
			states[i], row = state, row+step
		}
	}}
}
