package order

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

// mostNumberBits keeps a state for each number within a core's cache.
const mostNumberBits = 16

// Numbering groups rows without moving them. Its numbers are in the order of the keys, and some may have no row.
type Numbering struct {
	Of     []int32 // each row's number
	Firsts []int32 // each number's first row, or -1
}

// Number reads short keys as numbers. It gives nil if the keys are too long for that, or the rows too few to gain by it.
func Number(pool par.Pool, n int, keys ...Key) *Numbering {
	if n <= pool.Grain() {
		return nil
	}
	p := newPacker(pool, n, keys)
	width := len(p.levels)
	if width > mostNumberBits || 1<<width > n {
		return nil
	}
	of, shares := make([]int32, n), pool.Shares(n)
	firsts := make([][]int32, len(shares))
	par.Each(len(shares), func(i int) {
		first, row := slices.Repeat([]int32{-1}, 1<<width), shares[i].Lo
		p.packBlocks(shares[i], 1, nil, 0, width, func(words []uint64) {
			out := of[row:][:len(words)]
			for i, word := range words {
				if out[i] = int32(topBits(word, width)); first[out[i]] < 0 {
					first[out[i]] = int32(row + i)
				}
			}
			row += len(words)
		})
		firsts[i] = first
	})
	for _, later := range firsts[1:] {
		for number, row := range later {
			if firsts[0][number] < 0 {
				firsts[0][number] = row
			}
		}
	}
	return &Numbering{of, firsts[0]}
}

// Used lists the numbers that have rows.
func (n *Numbering) Used() []int32 {
	numbers := []int32{}
	for number, row := range n.Firsts {
		if row >= 0 {
			numbers = append(numbers, int32(number))
		}
	}
	return numbers
}

// topBits takes up to 63 bits, or none.
func topBits(word uint64, n int) uint64 { return word >> 1 >> ((63 - n) & 63) }
