package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// groups is an input sorted by some keys, with the row at which each group starts, and last the row count.
type groups struct {
	input, sorted *relation
	keys          []*plan.Expr
	edges         []int32
}

// aggregate stacks the groups of each grouping set.
func (e *env) aggregate(node *plan.Aggregate, input *relation) (*relation, error) {
	if node.Sets == nil {
		return e.groupBy(node, node.Keys, input)
	}
	sets, err := each(node.Sets, func(keys []*plan.Expr) (*relation, error) { return e.groupBy(node, keys, input) })
	if err != nil {
		return nil, err
	}
	rel := newRelation(0)
	for _, set := range sets {
		rel.rows += set.rows
	}
	for expr := range sets[0].columns {
		rel.columns[expr] = &column{compute: func() (*table.Column, error) {
			parts, err := each(sets, func(set *relation) (*table.Column, error) { return set.columns[expr].get() })
			if err != nil {
				return nil, err
			}
			return table.Concat(parts...), nil
		}}
	}
	if err := table.CheckRows(rel.rows); err != nil {
		return nil, err
	}
	// Once settled, a key that is an expression is not computed again from keys that are NULL.
	_, err = e.values(rel, node.Keys)
	return rel, err
}

// groupBy sorts the rows into the groups of one set of keys.
func (e *env) groupBy(node *plan.Aggregate, keys []*plan.Expr, input *relation) (*relation, error) {
	g, rel := groups{input, input, keys, []int32{0, int32(input.rows)}}, newRelation(1)
	firsts := &selection{}
	if len(keys) > 0 {
		values, err := e.values(input, keys)
		if err != nil {
			return nil, err
		}
		sorted := order.Sort(e.pool, input.rows, order.Keys(values...)...)
		g.sorted, g.edges = reordered(input, sorted), sorted.Starts(order.Partition)
		rel.rows = len(g.edges) - 1
		firsts.rows = pick(sorted.Rows, g.edges[:rel.rows])
		for i, key := range keys {
			// A group has no one row that its key came from, so the lineage ends here.
			rel.columns[key] = (&column{value: values[i]}).take(firsts)
		}
	}
	for _, key := range node.Keys {
		if rel.columns[key] == nil {
			rel.columns[key] = &column{value: table.Nulls(key.Type, rel.rows)}
		}
	}
	for _, grouping := range node.Groupings {
		var bits int64
		for _, key := range grouping.Keys {
			if bits <<= 1; !slices.Contains(keys, key) {
				bits++
			}
		}
		rel.columns[grouping.Out] = &column{value: table.Value(grouping.Out.Type, bits).Repeat(0, rel.rows)}
	}
	if e.addCalls(rel, node.Calls, g); node.AsTheyCome && rel.rows > 1 {
		places := make([]int64, rel.rows)
		for i, row := range firsts.rows {
			places[i] = int64(row)
		}
		return reordered(rel, order.Sort(e.pool, rel.rows, order.Keys(table.New(table.BigInt.Type(), places, nil))...)), nil
	}
	return rel, nil
}

// addCalls adds a column for each call, which gets each group as a frame.
func (e *env) addCalls(rel *relation, calls []*plan.Call, g groups) {
	for _, call := range calls {
		rel.columns[call.Out] = &column{compute: func() (*table.Column, error) {
			rows, unordered := g.sorted, *call
			if unordered.Order = nil; call.Order != nil {
				sorted, err := e.sorted(g.input, g.keys, call.Order, nil)
				if err != nil {
					return nil, err
				}
				// The first key stays, for the functions that read its direction.
				if rows = reordered(g.input, sorted); slices.Contains(call.Args, call.Order[0].Expr) {
					unordered.Order = call.Order[:1]
				}
			}
			in, err := e.input(rows, &unordered)
			if err != nil {
				return nil, err
			}
			in.Frames = window.Groups(g.edges)
			return e.kernel(call, in)
		}}
	}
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
