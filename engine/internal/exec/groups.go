package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file computes calls over groups that have been found.

// groups is an input sorted by some keys, with the row at which each group starts, and last the row count.
type groups struct {
	input, sorted *relation
	keys          []*plan.Expr
	edges         []int32
	numbering     *order.Numbering // if set, the rows were not sorted
}

// addCalls adds a column for each call, which gets each group as a frame.
func (e *env) addCalls(rel *relation, calls []*plan.Call, g groups) {
	for _, call := range calls {
		rel.columns[call.Out] = &column{compute: func() (*table.Column, error) {
			if g.numbering != nil {
				perNumber, err := e.accumulate(g.input, call, g.numbering)
				if err != nil {
					return nil, err
				}
				return perNumber.Take(g.numbering.Used()), nil
			}
			rows, unordered := g.sorted, *call
			if unordered.Order = nil; call.Order != nil {
				sorted, err := e.sorted(g.input, &plan.Spec{Partition: g.keys, Order: call.Order})
				if err != nil {
					return nil, err
				}
				// The first key stays, for the functions that read its direction.
				if rows = reordered(g.input, sorted); slices.Contains(call.Args, call.Order[0].Expr) {
					unordered.Order = call.Order[:1]
				}
			}
			return e.inGroups(rows, &unordered, g.edges)
		}}
	}
}

// inGroups computes a call for each group, over pieces of whole groups.
func (e *env) inGroups(rel *relation, call *plan.Call, edges []int32) (*table.Column, error) {
	if !e.streams(rel.rows) || len(edges) == 2 {
		return e.overGroups(rel, call, edges)
	}
	var (
		ranges []par.Range
		own    [][]int32 // each piece's edges; a group may be empty
	)
	for rest := edges; len(rest) > 1; {
		count := min(window.RunAt(rest, int(rest[0])+e.pool.Grain()-1)+1, len(rest)-1)
		if int(rest[count]) == rel.rows {
			count = len(rest) - 1
		}
		ranges, own, rest = append(ranges, par.Range{Lo: int(rest[0]), Hi: int(rest[count])}), append(own, rest[:count+1]), rest[count:]
	}
	reads := e.columns(rel, call.Reads())
	if err := e.settle(slices.DeleteFunc(slices.Clone(reads), func(c *column) bool { return c.quickest().picks != nil })); err != nil {
		return nil, err // a window's calls among them cannot be cut at the groups' edges
	}
	s, err := e.open(rel.rows, reads)
	if err != nil {
		return nil, err
	}
	values, err := s.collect(ranges, func(p *piece) ([]*table.Column, error) {
		rows, err := p.relation(call.Reads(), reads)
		if err != nil {
			return nil, err
		}
		value, err := e.overGroups(rows, call, shifted(own[p.number], -p.Lo))
		return []*table.Column{value}, err
	})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

func (e *env) overGroups(rel *relation, call *plan.Call, edges []int32) (*table.Column, error) {
	in, err := e.input(rel, call)
	if err != nil {
		return nil, err
	}
	in.Frames = window.Groups(edges)
	return kernel(call, in)
}

// inOnePass computes the arguments of calls over all rows together. If the calls can be made from their values for each piece,
// it makes them, and the arguments are never held whole. After a fault each call is left to itself, since it may never be read.
func (e *env) inOnePass(rel *relation, calls []*plan.Call, input *relation) {
	var exprs []*plan.Expr
	for _, call := range calls {
		exprs = append(exprs, call.Reads()...)
	}
	reads := e.columns(input, exprs)
	if slices.ContainsFunc(calls, func(call *plan.Call) bool { return call.Combine == nil || !accumulates(call) }) {
		_ = e.settle(reads)
		return
	}
	s, err := e.open(input.rows, reads)
	if err != nil {
		return
	}
	parts, _ := s.collect(s.pieces(), func(p *piece) ([]*table.Column, error) {
		rows, err := p.relation(exprs, reads)
		if err != nil {
			return nil, err
		}
		return each(calls, func(call *plan.Call) (*table.Column, error) {
			return e.overGroups(rows, call, []int32{0, int32(rows.rows)})
		})
	})
	for i, part := range parts {
		in := &window.Input{Pool: e.pool, Rows: part.Len(), Args: parts[i : i+1], Frames: window.Groups([]int32{0, int32(part.Len())})}
		if value, err := calls[i].Combine(in); err == nil && e.pool.Err() == nil {
			rel.columns[calls[i].Out].value = value
		}
	}
}
