package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// pairs is rows of the left input, each with a row of the right.
type pairs struct{ left, right []int32 }

func (p *pairs) add(left, right int32) {
	p.left, p.right = append(p.left, left), append(p.right, right)
}

// partners gives the right rows that a left row may be paired with.
type partners func(leftRow int) []int32

func (e *env) join(node *plan.Join) (*relation, error) {
	left, err := e.rowsOf(node.Left)
	if err != nil {
		return nil, err
	}
	find := e.byEqualKeys
	if node.Params != nil {
		find = e.laterally
	}
	right, candidates, rest, err := find(node, left)
	if err != nil {
		return nil, err
	}
	matches, err := e.pairUp(node, left, right, candidates, rest)
	if err != nil {
		return nil, diag.At(node.Span, err)
	}
	switch node.Kind {
	case syntax.SemiJoin:
		return left.take(marked(matches.left, left.rows).Rows()), nil
	case syntax.AntiJoin:
		return left.take(marked(matches.left, left.rows).Not(left.rows).Rows()), nil
	case syntax.LeftJoin, syntax.FullJoin:
		matches = withUnmatchedLeft(matches, left.rows)
	case syntax.InnerJoin, syntax.RightJoin:
	}
	if node.Kind == syntax.RightJoin || node.Kind == syntax.FullJoin {
		for _, row := range marked(matches.right, right.rows).Not(right.rows).Rows() {
			matches.add(-1, row)
		}
	}
	return paired(left, right, matches), nil
}

func marked(rows []int32, n int) table.Bitmap {
	marks := table.NewBitmap(n)
	for _, row := range rows {
		if row >= 0 {
			marks.Set(int(row))
		}
	}
	return marks
}

func withUnmatchedLeft(matches pairs, rows int) (all pairs) {
	next := 0
	for row := range int32(rows) {
		if next == len(matches.left) || matches.left[next] != row {
			all.add(row, -1)
		}
		for ; next < len(matches.left) && matches.left[next] == row; next++ {
			all.add(row, matches.right[next])
		}
	}
	return all
}

func paired(left, right *relation, p pairs) *relation {
	rel := newRelation(len(p.left))
	rel.add(left, &selection{rows: p.left}, true)
	rel.add(right, &selection{rows: p.right}, true)
	return rel
}

// byEqualKeys gives the keys of both sides one set of codes, and a left row the
// right rows with its code. With no equality among the conditions, that is all of them.
func (e *env) byEqualKeys(node *plan.Join, left *relation) (right *relation, _ partners, rest []*plan.Expr, err error) {
	if right, err = e.rowsOf(node.Right); err != nil {
		return nil, nil, nil, err
	}
	var (
		keys      []*table.Column
		unmatched table.Bitmap
	)
	for _, condition := range node.Conditions {
		leftKey, rightKey := equalSides(node, condition)
		if leftKey == nil {
			rest = append(rest, condition)
			continue
		}
		a, err := e.value(left, leftKey)
		if err != nil {
			return nil, nil, nil, err
		}
		b, err := e.value(right, rightKey)
		if err != nil {
			return nil, nil, nil, err
		}
		if keys = append(keys, table.Concat(a, b)); condition.Name == "=" {
			unmatched = unmatched.Or(a.Nulls())
		}
	}
	sorted := order.Sort(e.pool, left.rows+right.rows, order.Keys(keys...)...)
	// The sort is stable, so in each run of equal keys the left rows come first.
	extents, rightRows := make([]table.Extent, left.rows), make([]int32, 0, right.rows)
	edges := sorted.Starts(order.Partition)
	for run := range len(edges) - 1 {
		rows, first := sorted.Rows[edges[run]:edges[run+1]], int32(len(rightRows))
		for _, row := range rows {
			if int(row) >= left.rows {
				rightRows = append(rightRows, row-int32(left.rows))
			}
		}
		for _, row := range rows {
			if int(row) < left.rows && !unmatched.Has(int(row)) {
				extents[row] = table.Extent{Lo: first, Hi: int32(len(rightRows))}
			}
		}
	}
	return right, func(row int) []int32 { return rightRows[extents[row].Lo:extents[row].Hi] }, rest, e.pool.Err()
}

// equalSides splits an equality between a value of each input.
func equalSides(node *plan.Join, condition *plan.Expr) (left, right *plan.Expr) {
	if condition.Op != plan.Apply || condition.Name != "=" && condition.Name != "IS NOT DISTINCT FROM" || condition.Has(plan.HasVolatile) {
		return nil, nil
	}
	left, right = condition.Args[0], condition.Args[1]
	if node.SideOf(left) == plan.RightSide {
		left, right = right, left
	}
	if node.SideOf(left) != plan.LeftSide || node.SideOf(right) != plan.RightSide || !left.Type.Equal(right.Type) {
		return nil, nil
	}
	return left, right
}

// laterally runs the right side once for each distinct set of the values that it reads.
func (e *env) laterally(node *plan.Join, left *relation) (*relation, partners, []*plan.Expr, error) {
	args, err := e.values(left, node.Args)
	if err != nil {
		return nil, nil, nil, err
	}
	parts, edges := make([][]*table.Column, len(node.RightColumns)), []int32{0}
	for i, expr := range node.RightColumns {
		parts[i] = []*table.Column{table.Empty(expr.Type)}
	}
	runOf, err := e.perParams(&plan.Query{Node: node.Right, Outputs: node.RightColumns}, node.Params, args, left.rows, func(inner *env, query *plan.Query, _ []int32) error {
		values, err := inner.outputs(query)
		if err != nil {
			return err
		}
		for i, value := range values {
			parts[i] = append(parts[i], value)
		}
		total := int(edges[len(edges)-1]) + values[0].Len()
		edges = append(edges, int32(total))
		return table.CheckRows(total)
	})
	if err != nil {
		return nil, nil, nil, err
	}
	right := relationOf(node.RightColumns, concatEach(parts))
	all := table.Sequence[int32](right.rows)
	return right, func(row int) []int32 { return all[edges[runOf[row]]:edges[runOf[row]+1]] }, node.Conditions, nil
}

func concatEach(parts [][]*table.Column) []*table.Column {
	joined := make([]*table.Column, len(parts))
	for i, columns := range parts {
		joined[i] = table.Concat(columns...)
	}
	return joined
}

// pairsPerGrain bounds the memory that candidates take before they are tested.
const pairsPerGrain = 16

// pairUp lists the candidates that meet the remaining conditions, in the order of the left rows.
func (e *env) pairUp(node *plan.Join, left, right *relation, candidates partners, conditions []*plan.Expr) (matches pairs, err error) {
	if conditions == nil {
		return allPairs(left.rows, candidates, node.Kind == syntax.SemiJoin || node.Kind == syntax.AntiJoin)
	}
	var pending pairs
	for row := range left.rows {
		for _, partner := range candidates(row) {
			pending.add(int32(row), partner)
		}
		if len(pending.left) < pairsPerGrain*e.pool.Grain() && row < left.rows-1 {
			continue
		}
		passed, err := e.matching(paired(left, right, pending), conditions)
		if err != nil {
			return pairs{}, err
		}
		for _, i := range passed {
			matches.add(pending.left[i], pending.right[i])
		}
		if err := table.CheckRows(len(matches.left)); err != nil {
			return pairs{}, err
		}
		pending = pairs{pending.left[:0], pending.right[:0]}
	}
	return matches, nil
}

func allPairs(rows int, candidates partners, firstOnly bool) (pairs, error) {
	if firstOnly {
		all := candidates
		candidates = func(row int) []int32 { return all(row)[:min(len(all(row)), 1)] }
	}
	total := 0
	for row := range rows {
		total += len(candidates(row))
	}
	if err := table.CheckRows(total); err != nil {
		return pairs{}, err
	}
	matches := pairs{slices.Grow([]int32(nil), total), slices.Grow([]int32(nil), total)}
	for row := range rows {
		for _, partner := range candidates(row) {
			matches.add(int32(row), partner)
		}
	}
	return matches, nil
}
