package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file feeds a call's kernel, for windows and for groups alike.

// input evaluates what a call's kernel reads, but for its frames.
func (e *env) input(rel *relation, call *plan.Call) (*window.Input, error) {
	in := &window.Input{Pool: e.pool, Rows: rel.rows, Share: rel.share, Distinct: call.Distinct}
	var err error
	if in.Args, err = e.values(rel, call.Args); err != nil {
		return nil, err
	}
	if call.Order != nil {
		if in.Order, err = e.keys(rel, order.Peer, call.Order); err != nil {
			return nil, err
		}
	}
	if call.IgnoreNulls {
		in.Skip = in.Args[0].Nulls()
	}
	holds, err := e.value(rel, call.Filter)
	if holds != nil {
		in.Skip = trueRows(holds).Not(rel.rows)
	}
	return in, err
}

func kernel(call *plan.Call, in *window.Input) (*table.Column, error) {
	value, err := call.Kernel(in)
	if err != nil {
		return nil, diag.At(call.Out.Span, err)
	}
	return value, in.Pool.Err()
}

func accumulates(call *plan.Call) bool {
	return call.Func.Is(fn.Accumulates) && !call.Distinct && call.Order == nil
}

func allAccumulate(calls []*plan.Call) bool {
	return !slices.ContainsFunc(calls, func(call *plan.Call) bool { return !accumulates(call) })
}

// accumulate computes a call for each number of a numbering, with the rows left where they lie.
func (e *env) accumulate(rel *relation, call *plan.Call, groups *order.Numbering) (*table.Column, error) {
	in, err := e.input(rel, call)
	if err != nil {
		return nil, err
	}
	in.Frames = window.Scattered(groups.Of, len(groups.Firsts))
	return kernel(call, in)
}
