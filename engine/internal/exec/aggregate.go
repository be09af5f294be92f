package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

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
		return reordered(rel, e.byRow(firsts.rows)), nil
	}
	return rel, nil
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
