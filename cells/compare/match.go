package compare

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// matcher pairs left rows with right rows of the same run.
type matcher struct {
	columns []column
	run     []uint32   // each row's run, on either side; nil for a single run
	partner []int32    // of each left row
	free    [2][]int32 // each side's rows that have no partner yet, ascending
	taken   []bool     // of each right row
}

// keys holds a hash for each free row of each side.
type keys [2][]uint64

func newMatcher(columns []column, leftRows, rightRows int) *matcher {
	return &matcher{
		columns: columns,
		partner: slices.Repeat([]int32{-1}, leftRows),
		free:    [2][]int32{table.Sequence[int32](leftRows), table.Sequence[int32](rightRows)},
		taken:   make([]bool, rightRows),
	}
}

func (m *matcher) done() bool { return len(m.free[leftSide]) == 0 || len(m.free[rightSide]) == 0 }

// pairEqual pairs the rows that are equal.
func (m *matcher) pairEqual() {
	if m.pairByKey() {
		return
	}
	exact := slices.DeleteFunc(slices.Clone(m.columns), func(c column) bool { return hasFloats(c.sides[leftSide].Type()) })
	m.pairVerified(m.extend(m.runKeys(), grids[0], m.columns...))
	if len(exact) == len(m.columns) || m.done() {
		return
	}
	// Floats that are equal but for rounding may have hashed apart. Most such rows are known by their other columns.
	m.pairVerified(m.extend(m.runKeys(), grid{}, exact...))
	contested := *m
	contested.free = m.contested(m.extend(m.runKeys(), grid{}, exact...))
	for _, g := range grids[1:] {
		if !contested.done() {
			contested.pairVerified(contested.extend(contested.runKeys(), g, m.columns...))
		}
	}
	m.settle()
}

// contested lists the free rows whose keys leave a choice of partners.
func (m *matcher) contested(k keys) (rows [2][]int32) {
	counts := newIndex[[2]uint8](len(k[leftSide]) + len(k[rightSide]))
	for side := range k {
		for _, key := range k[side] {
			count := counts.add(key)
			count[side] = min(count[side]+1, 2)
		}
	}
	for side := range k {
		for i, key := range k[side] {
			if count := counts.find(key).value; count[leftSide]*count[rightSide] > 1 {
				rows[side] = append(rows[side], m.free[side][i])
			}
		}
	}
	return rows
}

// pairVerified pairs the free rows whose keys match and whose values prove to be equal.
func (m *matcher) pairVerified(k keys) {
	m.propose(join(k))
	m.verify()
}

// verify keeps those of the proposed partners that are equal.
func (m *matcher) verify() {
	for i, wrong := range m.unequal(m.free[leftSide], make([]bool, len(m.columns))) {
		if wrong {
			m.partner[m.free[leftSide][i]] = -1
		}
	}
	m.settle()
}

// pairAlike pairs the remaining rows. Each round builds a key from the columns, most identifying first,
// that most rows can still be matched on. A column in which the engines differ fails that test.
func (m *matcher) pairAlike(identifying []int) {
	const rounds = 4
	var ranked []column
	for _, wanted := range []bool{true, false} {
		for i, c := range m.columns {
			if slices.Contains(identifying, i) == wanted {
				ranked = append(ranked, c)
			}
		}
	}
	for round := 0; round < rounds && !m.done(); round++ {
		key := m.runKeys()
		best := join(key)
		for i := 0; i < len(ranked) && !best.unique; i++ {
			longer := m.extend(key, grids[1], ranked[i])
			if tried := join(longer); tried.pairs > best.pairs/2 {
				key, best = longer, tried
			}
		}
		m.propose(best)
		m.settle()
	}
	m.propose(join(m.runKeys()))
	m.settle()
}

func (m *matcher) runKeys() (k keys) {
	for side, rows := range m.free {
		if k[side] = make([]uint64, len(rows)); m.run != nil {
			for i, row := range rows {
				k[side][i] = mix(0, uint64(m.run[row]))
			}
		}
	}
	return k
}

// extend is k with more columns hashed in.
func (m *matcher) extend(k keys, g grid, columns ...column) keys {
	both(len(k[leftSide]), func(side int) {
		hashes := slices.Clone(k[side])
		for _, c := range columns {
			c.addHashes(hashes, side, m.free[side], g)
		}
		k[side] = hashes
	})
	return k
}

// propose gives partners to the free rows whose keys match. They stay free until settle.
func (m *matcher) propose(j joined) {
	for i, match := range j.matches {
		if match >= 0 {
			m.partner[m.free[leftSide][i]] = m.free[rightSide][match]
		}
	}
}

func (m *matcher) settle() {
	m.free[leftSide] = slices.DeleteFunc(m.free[leftSide], func(row int32) bool {
		if m.partner[row] >= 0 {
			m.taken[m.partner[row]] = true
		}
		return m.partner[row] >= 0
	})
	m.free[rightSide] = slices.DeleteFunc(m.free[rightSide], func(row int32) bool { return m.taken[row] })
}

// unequal reports which of some left rows differ from their partners or have none, and marks the columns that differ.
func (m *matcher) unequal(rows []int32, columnDiffers []bool) []bool {
	wrong := make([]bool, len(rows))
	differs := [2][]bool{columnDiffers, make([]bool, len(columnDiffers))}
	both(len(rows), func(half int) {
		const block = 1024
		var pairs, doubtful []pair
		for lo, end := half*len(rows)/2, (half+1)*len(rows)/2; lo < end; lo += block {
			pairs = pairs[:0]
			for i := lo; i < min(lo+block, end); i++ {
				if wrong[i] = m.partner[rows[i]] < 0; !wrong[i] {
					pairs = append(pairs, pair{rows[i], m.partner[rows[i]], int32(i)})
				}
			}
			for k, c := range m.columns {
				doubtful = c.doubtful(doubtful[:0], pairs)
				for _, p := range doubtful {
					if !c.equal(int(p.left), int(p.right)) {
						wrong[p.place], differs[half][k] = true, true
					}
				}
			}
		}
	})
	for k, differed := range differs[1] {
		columnDiffers[k] = columnDiffers[k] || differed
	}
	return wrong
}
