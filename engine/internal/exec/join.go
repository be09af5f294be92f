package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (e *env) join(node *plan.Join) (*relation, error) {
	p, flipped, err := e.joinPairing(node)
	if err != nil {
		return nil, err
	}
	var (
		matches   pairs
		partnered table.Bitmap
		filters   = node.Kind == syntax.SemiJoin || node.Kind == syntax.AntiJoin
	)
	if filters && !flipped {
		partnered, err = e.partnered(p)
	} else {
		matches, err = e.allPairs(p)
	}
	if err != nil {
		return nil, diag.At(node.Span, err)
	}
	if flipped {
		p.left, p.right, matches = p.right, p.left, e.flip(matches)
	}
	if filters {
		if flipped {
			partnered = marked(matches.left, p.left.rows)
		}
		if node.Kind == syntax.AntiJoin {
			partnered = partnered.Not(p.left.rows)
		}
		return p.left.take(partnered.Rows()), nil
	}
	if node.Kind == syntax.LeftJoin || node.Kind == syntax.FullJoin {
		matches = withUnmatchedLeft(matches, p.left.rows)
	}
	if node.Kind == syntax.RightJoin || node.Kind == syntax.FullJoin {
		for _, row := range marked(matches.right, p.right.rows).Not(p.right.rows).Rows() {
			matches.add(-1, row)
		}
	}
	return p.relation(matches, true), nil
}

func (e *env) innerJoins(node *plan.InnerJoins) (*relation, error) {
	if e.orders[node] == nil {
		step := node.First
		for len(step.Next()) > 0 {
			var err error
			if step, err = e.smallest(step.Next()); err != nil {
				return nil, err
			}
		}
		e.orders[node] = step.Node
	}
	rel, err := e.rowsOf(e.orders[node])
	if err != nil {
		return nil, err
	}
	return rel.extended(), nil
}

// smallest picks the first join that cannot give more rows than it reads, or else the one with the fewest candidates.
func (e *env) smallest(steps []*plan.JoinStep) (*plan.JoinStep, error) {
	if len(steps) == 1 {
		return steps[0], nil
	}
	var counts []int
	for _, step := range steps {
		p, _, err := e.joinPairing(step.Node.(*plan.Join))
		if err != nil {
			return nil, err
		}
		count := p.count(0, p.left.rows)
		if count <= p.left.rows+p.right.rows {
			return step, nil
		}
		counts = append(counts, count)
	}
	return steps[slices.Index(counts, slices.Min(counts))], nil
}

// joinPairing searches the right input for each left row, or the other way round if that is quicker.
func (e *env) joinPairing(node *plan.Join) (p pairing, flipped bool, err error) {
	left, err := e.rowsOf(node.Left)
	if err != nil {
		return p, false, err
	}
	if node.Params != nil {
		p, err = e.laterally(node, left)
		return p, false, err
	}
	right, err := e.rowsOf(node.Right)
	if err != nil {
		return p, false, err
	}
	m := e.match(matchKey{node, false}, node.Conditions, node.SideOf)
	reverse := e.match(matchKey{node, true}, node.Conditions, func(expr *plan.Expr) plan.Side {
		return node.SideOf(expr) ^ (plan.LeftSide | plan.RightSide)
	})
	if flipped = e.worthIndexing(left, reverse.Keys, right.rows) || len(reverse.Bands) > len(m.Bands); flipped {
		m, left, right = reverse, right, left
	}
	p, err = e.pairing(m, left, right)
	return p, flipped, err
}

// flip swaps the sides of some pairs, and orders them by their new left rows.
func (e *env) flip(p pairs) pairs {
	rows := e.byRow(p.right).Rows
	return pairs{pick(p.right, rows), pick(p.left, rows)}
}

func withUnmatchedLeft(matches pairs, rows int) (all pairs) {
	unmatched := rows - marked(matches.left, rows).Count()
	if unmatched == 0 {
		return matches
	}
	next, total := 0, len(matches.left)+unmatched
	all = pairs{make([]int32, 0, total), make([]int32, 0, total)}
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

// laterally runs the right side once for each distinct set of the values that it reads.
func (e *env) laterally(node *plan.Join, left *relation) (pairing, error) {
	args, err := e.values(left, node.Args)
	if err != nil {
		return pairing{}, err
	}
	parts, edges := make([][]*table.Column, len(node.RightColumns)), []int32{0}
	for i, expr := range node.RightColumns {
		parts[i] = []*table.Column{table.Empty(expr.Type)}
	}
	query := &plan.Query{Node: node.Right, Outputs: node.RightColumns}
	runOf, err := e.perParams(node.Params, args, left.rows, func(inner *env, _ []int32) error {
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
		return pairing{}, err
	}
	right := relationOf(node.RightColumns, concatEach(parts))
	return pairing{left, right, lookup{runOf, edges, edges[1:], table.Sequence[int32](right.rows)}, node.Conditions}, nil
}
