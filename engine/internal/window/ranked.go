package window

import (
	"math/bits"

	"github.com/windownotebook/window-notebook/engine/internal/order"
)

// RankSet is the rows of a frame in some other order than the window's. It is a
// bit per position of that order, under a Fenwick tree of the words' counts.
type RankSet struct {
	rows   []int32 // at each position
	words  []uint64
	counts []int32
	size   int
}

// Ranked gives emit each frame's rows in the order of a key. Under DISTINCT, one row stands for each value of the key.
func Ranked(in *Input, key order.Key, emit func(frame int, set *RankSet)) error {
	sorted := order.Sort(in.Pool, in.Rows, key)
	if !in.Distinct {
		return ranked(in, sorted, emit)
	}
	valueOf, values := sorted.Ranks()
	firsts := sorted.Starts(key.Level)
	return slide(in, func() slider {
		set, counts := newRankSet(sorted), make([]int32, values)
		return slider{
			change: func(row int, delta int32) {
				value := valueOf[row]
				if counts[value] += delta; counts[value] == max(delta, 0) { // its first row came, or its last left
					set.toggle(int(firsts[value]), delta)
				}
			},
			emit: func(frame int) { emit(frame, set) },
		}
	})
}

func ranked(in *Input, sorted order.Sorted, emit func(frame int, set *RankSet)) error {
	positions := sorted.Positions()
	return slide(in, func() slider {
		set := newRankSet(sorted)
		return slider{
			change: func(row int, delta int32) { set.toggle(int(positions[row]), delta) },
			emit:   func(frame int) { emit(frame, set) },
		}
	})
}

func newRankSet(sorted order.Sorted) *RankSet {
	words := len(sorted.Rows)/64 + 1
	return &RankSet{rows: sorted.Rows, words: make([]uint64, words), counts: make([]int32, 1<<bits.Len(uint(words)))}
}

func (s *RankSet) toggle(position int, delta int32) {
	s.words[position>>6] ^= 1 << (position & 63)
	s.size += int(delta)
	for node := position>>6 + 1; node < len(s.counts); node += node & -node {
		s.counts[node] += delta
	}
}

// Len is the number of rows in the frame.
func (s *RankSet) Len() int { return s.size }

// Before counts the frame's rows at earlier positions.
func (s *RankSet) Before(position int) int {
	count := bits.OnesCount64(s.words[position>>6] & (1<<(position&63) - 1))
	for node := position >> 6; node > 0; node &= node - 1 {
		count += int(s.counts[node])
	}
	return count
}

// Row is the frame's nth row, from 0, or -1 if there is none.
func (s *RankSet) Row(n int) int32 {
	if n < 0 || n >= s.size {
		return -1
	}
	index, left := 0, int32(n)
	for step := len(s.counts) >> 1; step > 0; step >>= 1 {
		count := s.counts[index+step]
		passed := (count - left - 1) >> 31 // all ones if count <= left; a branch here would be a coin toss
		index, left = index+step&int(passed), left-count&passed
	}
	word := s.words[index]
	for range left {
		word &= word - 1
	}
	return s.rows[index<<6+bits.TrailingZeros64(word)]
}
