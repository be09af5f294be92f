package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file finds the pairs of rows that meet some conditions, for joins and for correlated subqueries.

// pairs is rows of the left input, each with a row of the right.
type pairs struct{ left, right []int32 }

func (p *pairs) add(left, right int32) {
	p.left, p.right = append(p.left, left), append(p.right, right)
}

// pairing is two inputs, with the right rows that each left row may be paired with and the conditions that decide.
type pairing struct {
	left, right *relation
	candidates  func(leftRow int) []int32
	conditions  []*plan.Expr
}

// count is the number of candidates in all.
func (p pairing) count() (total int) {
	for row := range p.left.rows {
		total += len(p.candidates(row))
	}
	return total
}

// relation sets the rows of some pairs side by side.
func (p pairing) relation(rows pairs, plainOnly bool) *relation {
	rel := newRelation(len(rows.left))
	rel.add(p.left, &selection{rows: rows.left}, plainOnly)
	rel.add(p.right, &selection{rows: rows.right}, plainOnly)
	return rel
}

// matchKey is a filter, or a join read one way round.
type matchKey struct {
	node    plan.Node
	flipped bool
}

func (r *Run) match(key matchKey, conditions []*plan.Expr, sideOf func(*plan.Expr) plan.Side) *plan.Match {
	if r.matches[key] == nil {
		r.matches[key] = plan.NewMatch(conditions, sideOf)
	}
	return r.matches[key]
}

// pairing narrows each left row's candidates as far as the equalities and the bands can.
func (e *env) pairing(m *plan.Match, left, right *relation) (pairing, error) {
	p := pairing{left: left, right: right, conditions: m.Rest, candidates: func(int) []int32 { return nil }}
	if left.rows == 0 || right.rows == 0 {
		return p, nil
	}
	probes, err := e.values(left, m.Probes)
	if err != nil {
		return p, err
	}
	var find func(int) []int32
	if e.worthIndexing(right, m.Keys, left.rows) {
		find, err = e.byIndex(right, m.Keys, probes)
	} else {
		find, err = e.bySorting(m, left, right, probes)
	}
	var unmatched table.Bitmap
	for i, probe := range probes {
		if !m.NullsMatch[i] {
			unmatched = unmatched.Or(probe.Nulls())
		}
	}
	p.candidates = func(row int) []int32 {
		if unmatched.Has(row) {
			return nil
		}
		return find(row)
	}
	return p, err
}

// bySorting sorts the rows of both sides together, so that a left row lands beside its candidates.
func (e *env) bySorting(m *plan.Match, left, right *relation, probes []*table.Column) (func(int) []int32, error) {
	keys, err := e.values(right, m.Keys)
	if err != nil {
		return nil, err
	}
	extents, rightRows := make([]table.Extent, left.rows), make([]int32, 0, right.rows)
	sorted := order.Sort(e.pool, left.rows+right.rows, order.Keys(stacked(probes, keys)...)...)
	edges := sorted.Starts(order.Partition)
	for run := range len(edges) - 1 {
		rows, first := sorted.Rows[edges[run]:edges[run+1]], int32(len(rightRows))
		for _, row := range rows {
			if int(row) >= left.rows {
				rightRows = append(rightRows, row-int32(left.rows))
			}
		}
		for _, row := range rows {
			if int(row) < left.rows {
				extents[row] = table.Extent{Lo: first, Hi: int32(len(rightRows))}
			}
		}
	}
	for _, band := range m.Bands {
		edge, err := e.value(left, band.Edge)
		if err != nil {
			return nil, err
		}
		key, err := e.value(right, band.Key)
		if err != nil {
			return nil, err
		}
		rightRows = e.applyBand(band, append(slices.Clip(probes), edge), append(slices.Clip(keys), key), extents)
	}
	return func(row int) []int32 { return rightRows[extents[row].Lo:max(extents[row].Lo, extents[row].Hi)] }, e.pool.Err()
}

// applyBand moves one end of each extent to where its left row sorts among the right rows, which it returns in order.
func (e *env) applyBand(band plan.Band, left, right []*table.Column, extents []table.Extent) []int32 {
	leftRows, rightRows, edge := int32(len(extents)), int32(right[0].Len()), left[len(left)-1]
	both, leftStart, rightStart := [2][]*table.Column{left, right}, int32(0), leftRows
	if band.Upper != band.Strict { // the sort is stable, so this puts a left row after the right rows that equal it
		both, leftStart, rightStart = [2][]*table.Column{right, left}, rightRows, 0
	}
	ordered := make([]int32, 0, rightRows)
	for _, row := range order.Sort(e.pool, int(leftRows+rightRows), order.Keys(stacked(both[0], both[1])...)...).Rows {
		switch leftRow := row - leftStart; {
		case leftRow < 0 || leftRow >= leftRows:
			ordered = append(ordered, row-rightStart)
		case edge.IsNull(int(leftRow)):
			extents[leftRow].Lo = rightRows
		case band.Upper:
			extents[leftRow].Hi = int32(len(ordered))
		default:
			extents[leftRow].Lo = max(extents[leftRow].Lo, int32(len(ordered)))
		}
	}
	return ordered
}

// index finds a relation's rows by the rowKey of some keys.
type index struct {
	keys []*plan.Expr
	rows map[string][]int32
}

// worthIndexing reports whether a relation outlives this run of a subquery or step of
// a recursion, and has so many more rows than are looked up that sorting it each time would dominate.
func (e *env) worthIndexing(rel *relation, keys []*plan.Expr, lookUps int) bool {
	const leastRatio = 4
	return keys != nil && rel.owner != nil && rel.owner != e && lookUps*leastRatio <= rel.rows && !slices.ContainsFunc(keys, dependsOnEnv)
}

func (e *env) byIndex(rel *relation, keys []*plan.Expr, probes []*table.Column) (func(int) []int32, error) {
	i := slices.IndexFunc(rel.indexes, func(known index) bool { return slices.Equal(known.keys, keys) })
	var key []byte
	if i < 0 {
		values, err := e.values(rel, keys)
		if err != nil {
			return nil, err
		}
		sorted := order.Sort(e.pool, rel.rows, order.Keys(values...)...)
		if err := e.pool.Err(); err != nil {
			return nil, err
		}
		edges := sorted.Starts(order.Partition)
		rows := make(map[string][]int32, len(edges))
		for run := range len(edges) - 1 {
			key = rowKey(key[:0], values, int(sorted.Rows[edges[run]]))
			rows[string(key)] = sorted.Rows[edges[run]:edges[run+1]]
		}
		i, rel.indexes = len(rel.indexes), append(rel.indexes, index{keys, rows})
	}
	return func(row int) []int32 {
		key = rowKey(key[:0], probes, row)
		return rel.indexes[i].rows[string(key)]
	}, nil
}

// pairsPerGrain bounds the memory that candidates take before they are tested.
const pairsPerGrain = 16

// inChunks hands on the pairs that meet the conditions, in order, for the left rows from lo up to hi.
func (e *env) inChunks(p pairing, use func(passed pairs, lo, hi int) error) error {
	var pending pairs
	lo := 0
	for row := range p.left.rows {
		for _, partner := range p.candidates(row) {
			pending.add(int32(row), partner)
		}
		if len(pending.left) < pairsPerGrain*e.pool.Grain() && row < p.left.rows-1 {
			continue
		}
		passed, err := pending, e.pool.Err()
		if p.conditions != nil && err == nil {
			var rows []int32
			rows, err = e.matching(p.relation(pending, false), p.conditions)
			passed = pairs{pick(pending.left, rows), pick(pending.right, rows)}
		}
		if err == nil {
			err = use(passed, lo, row+1)
		}
		if err != nil {
			return err
		}
		pending, lo = pairs{pending.left[:0], pending.right[:0]}, row+1
	}
	return nil
}

// allPairs lists the pairs that meet the conditions, in the order of the left rows.
func (e *env) allPairs(p pairing) (all pairs, err error) {
	if p.conditions == nil {
		total := p.count()
		if err := table.CheckRows(total); err != nil {
			return pairs{}, err
		}
		all = pairs{make([]int32, 0, total), make([]int32, 0, total)}
	}
	err = e.inChunks(p, func(passed pairs, _, _ int) error {
		all = pairs{append(all.left, passed.left...), append(all.right, passed.right...)}
		return table.CheckRows(len(all.left))
	})
	return all, err
}

// partnered marks the left rows that have a partner. It tries ever more candidates for the rows that still have none.
func (e *env) partnered(p pairing) (table.Bitmap, error) {
	found, all := table.NewBitmap(p.left.rows), p.candidates
	for lo, hi, more := 0, 1, true; more; lo, hi = hi, hi*4 {
		more = false
		p.candidates = func(row int) []int32 {
			if found.Has(row) {
				return nil
			}
			rows := all(row)
			more = more || len(rows) > hi && p.conditions != nil
			return rows[min(lo, len(rows)):min(hi, len(rows))]
		}
		err := e.inChunks(p, func(passed pairs, _, _ int) error {
			for _, row := range passed.left {
				found.Set(int(row))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
