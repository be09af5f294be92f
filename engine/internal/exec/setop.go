package exec

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (e *env) setOp(node *plan.SetOp) (*relation, error) {
	parts, total := make([][]*table.Column, len(node.Columns)), 0
	for _, input := range node.Inputs {
		values, err := e.outputs(input)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			parts[i] = append(parts[i], value)
		}
		total += values[0].Len()
	}
	if err := table.CheckRows(total); err != nil {
		return nil, diag.At(node.Columns[0].Span, err)
	}
	leftRows, both := parts[0][0].Len(), concatEach(parts)
	rel := relationOf(node.Columns, both)
	if node.Op == "UNION" && node.All {
		return rel, nil
	}
	sorted := order.Sort(e.pool, rel.rows, order.Keys(both...)...)
	if node.Op == "UNION" {
		return rel.take(sorted.Firsts()), nil
	}
	keep, edges := table.NewBitmap(rel.rows), sorted.Starts(order.Partition)
	for run := range len(edges) - 1 {
		rows, left := sorted.Rows[edges[run]:edges[run+1]], 0
		for left < len(rows) && int(rows[left]) < leftRows {
			left++
		}
		right := len(rows) - left
		if !node.All {
			left, right = min(left, 1), min(right, 1)
		}
		copies := min(left, right)
		if node.Op == "EXCEPT" {
			copies = left - copies
		}
		for _, row := range rows[:copies] {
			keep.Set(int(row))
		}
	}
	return rel.take(keep.Rows()), nil
}

// recursive runs steps until one gives no rows, when the result is whole, or until there are more than enough.
func (e *env) recursive(node *plan.Recursive, enough int) (rel *relation, whole bool, err error) {
	parts, seen, total := make([][]*table.Column, len(node.Columns)), map[string]bool{}, 0
	step, err := e.outputs(node.Seed)
	for err == nil {
		if !node.All {
			step = unseen(step, seen)
		}
		for i, value := range step {
			parts[i] = append(parts[i], value)
		}
		total += step[0].Len()
		if whole = step[0].Len() == 0; whole || total > enough {
			return relationOf(node.Columns, concatEach(parts)), whole, nil
		}
		if err = diag.At(node.Columns[0].Span, table.CheckRows(total)); err == nil {
			err = e.pool.Err()
		}
		if err == nil {
			inner := e.inner()
			inner.params[node.Previous.Columns[0]] = step[0]
			inner.done[node.Previous] = relationOf(node.Previous.Columns, step)
			step, err = inner.outputs(node.Step)
		}
	}
	return nil, false, err
}

// unseen keeps the rows that are new, and remembers them.
func unseen(columns []*table.Column, seen map[string]bool) []*table.Column {
	rows := []int32{}
	var key []byte
	for row := range columns[0].Len() {
		if key = rowKey(key[:0], columns, row); !seen[string(key)] {
			seen[string(key)], rows = true, append(rows, int32(row))
		}
	}
	return (&table.Table{Columns: columns}).Take(rows).Columns
}
