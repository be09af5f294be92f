package order

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// mostDense distinct values make a hash table that a core's cache holds.
const mostDense = 1 << 16

// densified codes a wide lane of few distinct values, such as hashed ids or months, by their ranks.
// That leaves room in the word for the keys that follow, and may spare the sort altogether.
func densified(pool par.Pool, n int, wide lane) lane {
	most := min(mostDense, n/4)
	if n <= pool.Grain() || wide.bits <= bits.Len(uint(n)) || !seemsToRepeat(n, wide, most) {
		return wide
	}
	codes, shares := make([]uint32, n), pool.Shares(n)
	found := make([][]int64, len(shares)) // by each share, in order of arrival
	par.Each(len(shares), func(i int) {
		d, words, rows := newDistinct(), make([]uint64, packBlock), make([]int32, packBlock)
		for lo := shares[i].Lo; lo < shares[i].Hi && len(d.values) <= most; lo += packBlock {
			block := countFrom(rows[:min(packBlock, shares[i].Hi-lo)], lo, 1)
			d.number(codes[lo:], wide.codes(words, block))
		}
		found[i] = d.values
	})
	if slices.ContainsFunc(found, func(values []int64) bool { return len(values) > most }) {
		return wide
	}
	// Each share numbered the values in its own way.
	all := table.New(table.BigInt.Type(), slices.Concat(found...), nil)
	ranks, count := Sort(pool, all.Len(), Key{Column: all, Level: Peer}).Ranks()
	par.Each(len(shares), func(i int) {
		own := ranks
		for _, earlier := range found[:i] {
			own = own[len(earlier):]
		}
		for row := shares[i].Lo; row < shares[i].Hi; row++ {
			codes[row] = uint32(own[codes[row]])
		}
	})
	wide.bits, wide.put = bits.Len(uint(count-1)), func(words []uint64, rows []int32, f field) {
		for i, row := range rows {
			words[i] |= f.of(uint64(codes[row]))
		}
	}
	return wide
}

// codes gives the lane's codes for some rows, with the top bit flipped so that they order as signed numbers.
func (l *lane) codes(words []uint64, rows []int32) []uint64 {
	words = words[:len(rows)]
	clear(words)
	l.put(words, rows, field{flip: 1 << 63, mask: allOnes(true)})
	return words
}

// seemsToRepeat counts the repeats in a sample. Among d distinct values, a sample of s has about s²/2d.
func seemsToRepeat(n int, l lane, most int) bool {
	rows := make([]int32, min(n, 1024))
	for i := range rows {
		rows[i] = int32(uint64(uint32(i*i*i)*2654435769) * uint64(n) >> 32) // no period of the data matches this
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	d := newDistinct()
	d.number(make([]uint32, len(rows)), l.codes(make([]uint64, len(rows)), rows))
	return (len(rows)-len(d.values))*4*most >= len(rows)*min(len(rows), most)
}

// distinct numbers values as they come. Its multiplier is random, so no input can make them collide.
type distinct struct {
	multiplier uint64
	slots      []uint32 // a number plus one
	values     []int64
}

func newDistinct() *distinct { return &distinct{multiplier: rand.Uint64() | 1} }

func (d *distinct) number(numbers []uint32, words []uint64) {
	const sparse = 4 // so that a probe seldom goes on, which the processor cannot foresee
	if size := sparse * (len(d.values) + len(words)); size > len(d.slots) {
		d.slots = make([]uint32, 1<<bits.Len(uint(size)))
		for number, value := range d.values {
			*d.slot(value) = uint32(number + 1)
		}
	}
	for i, word := range words {
		slot := d.slot(int64(word))
		if *slot == 0 {
			d.values = append(d.values, int64(word))
			*slot = uint32(len(d.values))
		}
		numbers[i] = *slot - 1
	}
}

// slot holds a value's number, or is where that belongs.
func (d *distinct) slot(value int64) *uint32 {
	high, low := bits.Mul64(uint64(value), d.multiplier)
	for at := (high ^ low) * d.multiplier >> 32; ; at++ {
		if slot := &d.slots[int(at)&(len(d.slots)-1)]; *slot == 0 || d.values[*slot-1] == value {
			return slot
		}
	}
}
