package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// aggregate sorts the rows into their groups, and hands each group to the calls as a frame.
func (e *env) aggregate(node *plan.Aggregate, input *relation) (*relation, error) {
	grouped, edges, rel := input, []int32{0, int32(input.rows)}, newRelation(1)
	if node.Keys != nil {
		keys, err := e.values(input, node.Keys)
		if err != nil {
			return nil, err
		}
		sorted := order.Sort(e.pool, input.rows, order.Keys(keys...)...)
		grouped, edges = reordered(input, sorted), sorted.Starts(order.Partition)
		rel.rows = len(edges) - 1
		firsts := &selection{rows: pick(sorted.Rows, edges[:rel.rows])}
		for i, key := range node.Keys {
			// A group has no one row that its key came from, so the lineage ends here.
			rel.columns[key] = (&column{value: keys[i]}).take(firsts)
		}
	}
	for _, call := range node.Calls {
		rel.columns[call.Out] = &column{compute: func() (*table.Column, error) {
			rows, unordered := grouped, *call
			if unordered.Order = nil; call.Order != nil {
				sorted, err := e.sorted(input, node.Keys, call.Order, nil)
				if err != nil {
					return nil, err
				}
				// The first key stays, for the functions that read its direction.
				if rows = reordered(input, sorted); slices.Contains(call.Args, call.Order[0].Expr) {
					unordered.Order = call.Order[:1]
				}
			}
			in, err := e.input(rows, &unordered)
			if err != nil {
				return nil, err
			}
			in.Frames = window.Groups(edges)
			return e.kernel(call, in)
		}}
	}
	return rel, nil
}

// input evaluates what a call's kernel reads, but for its frames.
func (e *env) input(rel *relation, call *plan.Call) (*window.Input, error) {
	in := &window.Input{Pool: e.pool, Rows: rel.rows, Distinct: call.Distinct}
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

func (e *env) kernel(call *plan.Call, in *window.Input) (*table.Column, error) {
	value, err := call.Kernel(in)
	if err != nil {
		return nil, diag.At(call.Out.Span, err)
	}
	return value, e.pool.Err()
}
