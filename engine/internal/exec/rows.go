package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the operators that make, cut and order the rows of one input.

func (e *env) writtenRows(node *plan.Values) (*relation, error) {
	rel := newRelation(len(node.Rows))
	for i, expr := range node.Columns {
		values, err := each(node.Rows, func(row []*plan.Expr) (*table.Column, error) { return e.single(row[i]) })
		if err != nil {
			return nil, err
		}
		rel.columns[expr] = &column{value: table.Concat(values...)}
	}
	return rel, nil
}

// keys evaluates sort keys.
func (e *env) keys(rel *relation, level order.Level, keys []plan.SortKey) ([]order.Key, error) {
	return each(keys, func(key plan.SortKey) (order.Key, error) {
		value, err := e.value(rel, key.Expr)
		return order.Key{Column: value, Desc: key.Desc, NullsFirst: key.NullsFirst, Level: level}, err
	})
}

// sorted orders a relation's rows by the keys of each level in turn.
func (e *env) sorted(rel *relation, spec *plan.Spec) (order.Sorted, error) {
	keys, err := e.keysOf(rel, spec)
	if err != nil {
		return order.Sorted{}, err
	}
	return order.Sort(e.pool, rel.rows, keys...), e.pool.Err()
}

func (e *env) keysOf(rel *relation, spec *plan.Spec) (all []order.Key, err error) {
	if _, err := e.values(rel, slices.Concat(spec.Partition, plan.KeyExprs(spec.Order), plan.KeyExprs(spec.TieBreak))); err != nil { // in one pass
		return nil, err
	}
	groups := make([]plan.SortKey, len(spec.Partition))
	for i, key := range spec.Partition {
		groups[i] = plan.SortKey{Expr: key, NullsFirst: spec.NullsLead}
	}
	for i, keys := range [][]plan.SortKey{groups, spec.Order, spec.TieBreak} {
		more, err := e.keys(rel, order.Partition+order.Level(i), keys)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// reordered is a relation in sorted order. It shares the columns if no row moves.
func reordered(rel *relation, sorted order.Sorted) *relation {
	if slices.IsSorted(sorted.Rows) {
		return rel.extended()
	}
	return rel.take(sorted.Rows)
}

// sort is a window with no calls, so that a LIMIT can take its heads and a window can use its order.
func (e *env) sort(node *plan.Sort, input *relation) (*relation, error) {
	w := e.newWindowRun(&plan.Spec{Order: node.Keys, TieBreak: node.TieBreak}, input)
	w.rows.runs = w.runs
	_, err := e.keysOf(input, w.Spec)
	return w.rows, err
}

// runs gives where each run of rows starts that no key tells apart. Only cancelling can fail a sort whose keys are known.
func (w *WindowRun) runs() []int32 {
	if w.Sort() != nil {
		return []int32{0, int32(w.rows.rows)}
	}
	return w.sorted.Starts(order.TieBreak)
}

// kept is some rows of a relation, in their order, with its runs.
func kept(input *relation, rows []int32) *relation {
	rel := input.take(rows)
	if input.runs == nil {
		return rel
	}
	rel.runs = func() (starts []int32) {
		edges, runEnd := input.runs(), int32(0)
		for i, row := range rows {
			if row >= runEnd {
				starts, runEnd = append(starts, int32(i)), edges[window.RunAt(edges, int(row))+1]
			}
		}
		return append(starts, int32(len(rows)))
	}
	return rel
}

func (e *env) distinct(node *plan.Distinct, input *relation) (*relation, error) {
	groups, err := e.sorted(input, &plan.Spec{Partition: node.Keys})
	return kept(input, groups.Firsts()), err
}

func (e *env) limit(node *plan.Limit) (*relation, error) {
	size := func(expr *plan.Expr, absent int) (int, error) {
		value, err := e.single(expr)
		if err != nil || value == nil || value.IsNull(0) {
			return absent, err
		}
		if value.Ints()[0] < 0 {
			return 0, diag.Invalidf(expr.Span, "LIMIT and OFFSET cannot be negative.")
		}
		return int(min(value.Ints()[0], table.MaxRows)), nil
	}
	offset, err := size(node.Offset, 0)
	if err != nil {
		return nil, err
	}
	count, err := size(node.Count, table.MaxRows)
	if err != nil {
		return nil, err
	}
	for enough := offset + count; ; enough *= 2 {
		input, whole, err := e.leading(node.Input, enough)
		if err != nil {
			return nil, err
		}
		if w := input.unsortedWindow(); w != nil && w.Spec.Partition == nil {
			if input, err = w.heads(input, max(offset+count, 1)); err != nil {
				return nil, err
			}
		}
		if whole || input.rows >= offset+count {
			return kept(input, span(min(offset, input.rows), min(offset+count, input.rows))), nil
		}
	}
}

// leading gives a node's first rows, and whether they are all. A recursion that only
// filters and projections stand on stops once it has made enough, so a LIMIT can end it.
func (e *env) leading(node plan.Node, enough int) (rel *relation, whole bool, err error) {
	if !streamsRecursion(node) {
		rel, err = e.rowsOf(node)
		return rel, true, err
	}
	if recursion, ok := node.(*plan.Recursive); ok {
		return e.recursive(recursion, enough)
	}
	inputs, _ := node.Reads()
	if rel, whole, err = e.leading(inputs[0], enough); err == nil {
		rel, err = e.transform(node, rel)
	}
	return rel, whole, err
}

func streamsRecursion(node plan.Node) bool {
	switch node.(type) {
	case *plan.Filter, *plan.Project, *plan.Foreign:
		inputs, _ := node.Reads()
		return streamsRecursion(inputs[0])
	case *plan.Recursive:
		return true
	}
	return false
}

func (e *env) unnest(node *plan.Unnest, input *relation) (*relation, error) {
	values, err := e.values(input, node.Lists)
	if err != nil {
		return nil, err
	}
	extentOf := func(list *table.Column, row int) table.Extent {
		if list.IsNull(row) {
			return table.Extent{}
		}
		return list.Lists().Extents[row]
	}
	counts, total := make([]int32, input.rows), 0
	for row := range counts {
		for _, list := range values {
			extent := extentOf(list, row)
			counts[row] = max(counts[row], extent.Hi-extent.Lo)
		}
		total += int(counts[row])
	}
	if err := table.CheckRows(total); err != nil {
		return nil, diag.At(node.Columns[0].Span, err)
	}
	perItem := func(value func(row int, n int32) int32) *selection {
		return &selection{compute: func() ([]int32, error) {
			out := make([]int32, 0, total)
			for row, count := range counts {
				for n := range count {
					out = append(out, value(row, n))
				}
			}
			return out, nil
		}}
	}
	rel := newRelation(total)
	rel.add(input, perItem(func(row int, _ int32) int32 { return int32(row) }), false)
	for i, list := range values {
		items := &column{value: list.Lists().Items}
		if input.rows != 1 || len(values) != 1 || items.value.Len() != total {
			items = items.take(perItem(func(row int, n int32) int32 {
				if extent := extentOf(list, row); n < extent.Hi-extent.Lo {
					return extent.Lo + n
				}
				return -1
			}))
		}
		rel.columns[node.Columns[i]] = items
	}
	if node.Ordinal != nil {
		numbers := &column{value: table.New(node.Ordinal.Type, table.Sequence[int64](total+1), nil)}
		rel.columns[node.Ordinal] = numbers.take(perItem(func(_ int, n int32) int32 { return n + 1 }))
	}
	return rel, nil
}
