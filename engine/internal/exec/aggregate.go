package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// groups is an input sorted by some keys, with the row at which each group starts, and last the row count.
type groups struct {
	input, sorted *relation
	keys          []*plan.Expr
	edges         []int32
	numbering     *order.Numbering // if set, the rows were not sorted
}

// aggregate stacks the groups of each grouping set.
func (e *env) aggregate(node *plan.Aggregate, input *relation) (*relation, error) {
	if !node.AsTheyCome && allAccumulate(node.Calls) {
		input = inAnyOrder(input)
	}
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
	g, rel := groups{input: input, sorted: input, keys: keys, edges: []int32{0, int32(input.rows)}}, newRelation(1)
	firsts := &selection{}
	if len(keys) > 0 {
		values, err := e.values(input, keys)
		if err != nil {
			return nil, err
		}
		firsts.rows = e.findGroups(&g, order.Keys(values...), allAccumulate(node.Calls))
		rel.rows = len(firsts.rows)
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
	if e.addCalls(rel, node.Calls, g); len(keys) == 0 && e.streams(input.rows) {
		e.inOnePass(rel, node.Calls, input)
	}
	if node.AsTheyCome && rel.rows > 1 {
		places := make([]int64, rel.rows)
		for i, row := range firsts.rows {
			places[i] = int64(row)
		}
		return reordered(rel, order.Sort(e.pool, rel.rows, order.Keys(table.New(table.BigInt.Type(), places, nil))...)), nil
	}
	return rel, nil
}

func allAccumulate(calls []*plan.Call) bool {
	return !slices.ContainsFunc(calls, func(call *plan.Call) bool { return !accumulates(call) })
}

// findGroups fills in the groups, and gives the first row of each.
func (e *env) findGroups(g *groups, keys []order.Key, mayNumber bool) (firsts []int32) {
	if mayNumber {
		if g.numbering = order.Number(e.pool, g.input.rows, keys...); g.numbering != nil {
			return pick(g.numbering.Firsts, g.numbering.Used())
		}
	}
	sorted := order.Sort(e.pool, g.input.rows, keys...)
	g.sorted, g.edges = reordered(g.input, sorted), sorted.Starts(order.Partition)
	return pick(sorted.Rows, g.edges[:len(g.edges)-1])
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
				sorted, err := e.sorted(g.input, g.keys, call.Order, nil)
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
