package compare

import "slices"

// pairByKey pairs the equal rows without hashing, if a column of whole numbers that lie close together, such as an id,
// tells the rows apart on both sides. Then each row has only one partner that it could equal. No row may be paired yet.
func (m *matcher) pairByKey() (found bool) {
	for _, c := range m.columns {
		if !c.holdsInts() || c.sides[leftSide].Nulls() != nil || c.sides[rightSide].Nulls() != nil {
			continue
		}
		keys := [2][]int64{c.sides[leftSide].Ints(), c.sides[rightSide].Ints()}
		if rows, ok := rowsByKey(keys); ok {
			for key, left := range rows[leftSide] {
				if right := rows[rightSide][key]; left > 0 && right > 0 && (m.run == nil || m.run[left-1] == m.run[right-1]) {
					m.partner[left-1] = right - 1
				}
			}
			m.verify()
			return true
		}
	}
	return false
}

// rowsByKey gives, for each side, the row that has each key, from 1. It gives up if the keys repeat or lie far apart.
func rowsByKey(keys [2][]int64) (rows [2][]int32, ok bool) {
	const glance, spread = 1024, 4
	count := len(keys[leftSide])
	first := slices.Sorted(slices.Values(keys[leftSide][:min(count, glance)]))
	if count == 0 || len(keys[rightSide]) == 0 || len(slices.Compact(first)) < len(first) {
		return rows, false
	}
	least, most := first[0], first[0]
	for _, side := range keys {
		for _, key := range side {
			least, most = min(least, key), max(most, key)
		}
	}
	if uint64(most-least) >= uint64(spread*count) {
		return rows, false
	}
	var repeats [2]bool
	both(count, func(side int) {
		rows[side] = make([]int32, most-least+1)
		for row, key := range keys[side] {
			if rows[side][key-least] != 0 {
				repeats[side] = true
				return
			}
			rows[side][key-least] = int32(row) + 1
		}
	})
	return rows, repeats == [2]bool{}
}
