package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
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
	candidates  lookup
	conditions  []*plan.Expr
}

// count is the number of candidates of some left rows.
func (p pairing) count(lo, hi int) (total int) {
	for row := lo; row < hi; row++ {
		total += len(p.candidates.find(row))
	}
	return total
}

// list fills in the candidate pairs of some left rows, and counts them.
func (p pairing) list(into pairs, lo, hi int) (at int) {
	for row := lo; row < hi; row++ {
		for _, partner := range p.candidates.find(row) {
			into.left[at], into.right[at] = int32(row), partner
			at++
		}
	}
	return at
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
	p := pairing{left: left, right: right, conditions: m.Rest}
	if left.rows == 0 || right.rows == 0 {
		p.candidates.of = slices.Repeat([]int32{-1}, left.rows)
		return p, nil
	}
	probes, err := e.values(left, m.Probes)
	if err != nil {
		return p, err
	}
	if e.worthIndexing(right, m.Keys, left.rows) {
		p.candidates, err = e.byIndex(right, m.Keys, probes)
	} else {
		p.candidates, err = e.byNumbers(m, left, right, probes)
	}
	if err != nil {
		return p, err
	}
	for i, probe := range probes {
		if !m.NullsMatch[i] {
			for _, row := range probe.Nulls().Rows() {
				p.candidates.of[row] = -1
			}
		}
	}
	return p, nil
}

// byNumbers numbers the keys of both sides together, so that a left row has the number of its candidates.
func (e *env) byNumbers(m *plan.Match, left, right *relation, probes []*table.Column) (lookup, error) {
	keys, err := e.values(right, m.Keys)
	if err != nil {
		return lookup{}, err
	}
	of, count := e.number(side{left.rows, probes}, side{right.rows, keys})
	if err := e.pool.Err(); err != nil {
		return lookup{}, err
	}
	found := grouped(of[1], count)
	if found.of = of[0]; len(m.Bands) > 0 {
		found = found.perRow()
	}
	for _, band := range m.Bands {
		edge, err := e.value(left, band.Edge)
		if err != nil {
			return lookup{}, err
		}
		key, err := e.value(right, band.Key)
		if err != nil {
			return lookup{}, err
		}
		e.applyBand(band, append(slices.Clip(probes), edge), append(slices.Clip(keys), key), &found)
	}
	return found, e.pool.Err()
}

// applyBand puts the right rows in order, and moves one end of each left row's group to where that row sorts among them.
func (e *env) applyBand(band plan.Band, left, right []*table.Column, found *lookup) {
	leftRows, rightRows, edge := int32(len(found.of)), int32(right[0].Len()), left[len(left)-1]
	both, leftStart, rightStart := [2][]*table.Column{left, right}, int32(0), leftRows
	if band.Upper != band.Strict { // the sort is stable, so this puts a left row after the right rows that equal it
		both, leftStart, rightStart = [2][]*table.Column{right, left}, rightRows, 0
	}
	ordered := found.rows[:0]
	for _, row := range order.Sort(e.pool, int(leftRows+rightRows), order.Keys(stacked(both[0], both[1])...)...).Rows {
		switch leftRow := row - leftStart; {
		case leftRow < 0 || leftRow >= leftRows:
			ordered = append(ordered, row-rightStart)
		case edge.IsNull(int(leftRow)):
			found.of[leftRow] = -1
		case band.Upper:
			found.ends[leftRow] = max(found.starts[leftRow], int32(len(ordered)))
		default:
			found.starts[leftRow] = max(found.starts[leftRow], int32(len(ordered)))
			found.ends[leftRow] = max(found.starts[leftRow], found.ends[leftRow])
		}
	}
}

// index finds a relation's rows by the rowKey of some keys.
type index struct {
	keys   []*plan.Expr
	groups map[string]int32
	lookup
}

// worthIndexing reports whether a relation outlives this run of a subquery or step of
// a recursion, and has so many more rows than are looked up that sorting it each time would dominate.
func (e *env) worthIndexing(rel *relation, keys []*plan.Expr, lookUps int) bool {
	const leastRatio = 4
	return keys != nil && rel.owner != nil && rel.owner != e && lookUps*leastRatio <= rel.rows && !slices.ContainsFunc(keys, dependsOnEnv)
}

func (e *env) byIndex(rel *relation, keys []*plan.Expr, probes []*table.Column) (lookup, error) {
	i := slices.IndexFunc(rel.indexes, func(known index) bool { return slices.Equal(known.keys, keys) })
	var key []byte
	if i < 0 {
		values, err := e.values(rel, keys)
		if err != nil {
			return lookup{}, err
		}
		of, examples := e.distinctKeys(side{rel.rows, values})
		if err := e.pool.Err(); err != nil {
			return lookup{}, err
		}
		groups := make(map[string]int32, len(examples))
		for group, row := range examples {
			key = rowKey(key[:0], values, int(row))
			groups[string(key)] = int32(group)
		}
		i, rel.indexes = len(rel.indexes), append(rel.indexes, index{keys, groups, grouped(of, len(examples))})
	}
	found := rel.indexes[i].lookup
	found.of = slices.Repeat([]int32{-1}, probes[0].Len())
	for row := range found.of {
		key = rowKey(key[:0], probes, row)
		if group, ok := rel.indexes[i].groups[string(key)]; ok {
			found.of[row] = group
		}
	}
	return found, nil
}

// pairsPerGrain bounds the memory that candidates take before they are tested.
const pairsPerGrain = 16

// inChunks hands on the pairs that meet the conditions, in order, for the left rows from lo up to hi.
func (e *env) inChunks(p pairing, use func(passed pairs, lo, hi int) error) error {
	var pending pairs
	for lo, hi := 0, 0; lo < p.left.rows; lo = hi {
		count := 0
		for ; hi < p.left.rows && count < pairsPerGrain*e.pool.Grain(); hi++ {
			count += len(p.candidates.find(hi))
		}
		pending = pairs{slices.Grow(pending.left[:0], count)[:count], slices.Grow(pending.right[:0], count)[:count]}
		p.list(pending, lo, hi)
		passed, err := pending, e.pool.Err()
		if p.conditions != nil && err == nil {
			var rows []int32
			rows, err = e.matching(p.relation(pending, false), p.conditions)
			passed = pairs{pick(pending.left, rows), pick(pending.right, rows)}
		}
		if err == nil {
			err = use(passed, lo, hi)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// allPairs lists the pairs that meet the conditions, in the order of the left rows.
func (e *env) allPairs(p pairing) (all pairs, err error) {
	if p.conditions == nil {
		return e.allCandidates(p)
	}
	err = e.inChunks(p, func(passed pairs, _, _ int) error {
		all = pairs{append(all.left, passed.left...), append(all.right, passed.right...)}
		return table.CheckRows(len(all.left))
	})
	return all, err
}

func (e *env) allCandidates(p pairing) (pairs, error) {
	chunks := e.pool.Chunks(p.left.rows)
	starts := make([]int, len(chunks)+1)
	par.Each(len(chunks), func(i int) { starts[i+1] = p.count(chunks[i].Lo, chunks[i].Hi) })
	for i := range chunks {
		starts[i+1] += starts[i]
	}
	total := starts[len(chunks)]
	if err := table.CheckRows(total); err != nil {
		return pairs{}, err
	}
	all := pairs{make([]int32, total), make([]int32, total)}
	return all, e.pool.Try(chunks, func(i int, chunk par.Range) error {
		for row, at := chunk.Lo, starts[i]; row < chunk.Hi; {
			// Rows with many partners are listed a few at a time, so that a huge product can be cancelled.
			hi := chunk.Hi
			if starts[i+1]-at > pairsPerGrain*e.pool.Grain() {
				hi = min(row+pairsPerGrain, hi)
			}
			at, row = at+p.list(pairs{all.left[at:], all.right[at:]}, row, hi), hi
			if err := e.pool.Err(); err != nil {
				return err
			}
		}
		return nil
	})
}

// partnered marks the left rows that have a partner. It tries ever more candidates for the rows that still have none.
func (e *env) partnered(p pairing) (table.Bitmap, error) {
	found, all := table.NewBitmap(p.left.rows), p.candidates
	if p.conditions == nil {
		e.pool.For(p.left.rows, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				if len(all.find(row)) > 0 {
					found.Set(row)
				}
			}
		})
		return found, nil
	}
	p.candidates = all.perRow()
	tried := &p.candidates
	copy(tried.ends, tried.starts)
	for step, more := 1, true; more; step *= 4 {
		more = false
		for row, group := range all.of {
			if tried.starts[row] = tried.ends[row]; group < 0 || found.Has(row) {
				tried.of[row] = -1
				continue
			}
			tried.ends[row] = int32(min(int(tried.starts[row])+step, int(all.ends[group])))
			more = more || tried.ends[row] < all.ends[group]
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
