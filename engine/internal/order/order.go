// Package order sorts and groups rows.
//
// All of a row's keys are read as one string of bits, each key taking only as
// many as its values need. The leading bits and the row number are packed into a
// machine word, and the words are radix-sorted on all cores. Rows whose words tie
// are packed again from the bits that follow. Since the row number comes last,
// the sort is stable, and where neighbours first differ tells on which key.
package order

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Level is the part that a key plays. Keys are given in order of level.
type Level = byte

// The levels.
const (
	Partition Level = iota // divides rows into partitions or groups
	Peer                   // orders a partition; rows equal up to here are peers
	TieBreak               // orders peers, which stay peers
	Same                   // in Sorted.Breaks: no key differs
)

// Key is one column to sort by.
type Key struct {
	Column     *table.Column
	Desc       bool
	NullsFirst bool
	Level      Level
}

// Keys makes ascending Partition keys of columns.
func Keys(columns ...*table.Column) []Key {
	keys := make([]Key, len(columns))
	for i, column := range columns {
		keys[i].Column = column
	}
	return keys
}

// Sorted is rows in order.
type Sorted struct {
	Rows   []int32 // the input row at each position
	Breaks []Level // the level of the first key that differs from the position before; Partition at 0
	pool   par.Pool
}

// Sort orders n rows by keys, and ties by row number. If the pool is cancelled
// the rows are all there, in no useful order.
func Sort(pool par.Pool, n int, keys ...Key) Sorted {
	if n == 0 {
		return Sorted{}
	}
	return newPacker(pool, n, keys).sortRows(pool, n, nil)
}

// Part is some positions, of which the first starts a partition.
func (s Sorted) Part(lo, hi int) Sorted { return Sorted{s.Rows[lo:hi], s.Breaks[lo:hi], s.pool} }

// InPlace is the same breaks, for rows that have been put in this order.
func (s Sorted) InPlace() Sorted { return Sorted{table.Sequence[int32](len(s.Rows)), s.Breaks, s.pool} }

// Pieces cuts the positions into ranges of whole partitions, of a grain or more each.
func (s Sorted) Pieces() (pieces []par.Range) {
	for lo, n := 0, len(s.Breaks); lo < n; {
		hi := min(lo+s.pool.Grain(), n)
		if gap := bytes.IndexByte(s.Breaks[hi:], Partition); gap >= 0 {
			hi += gap
		} else {
			hi = n
		}
		pieces, lo = append(pieces, par.Range{Lo: lo, Hi: hi}), hi
	}
	return pieces
}

// Starts gives the position at which each run of rows starts that are equal up to a level, and last the row count.
func (s Sorted) Starts(level Level) []int32 {
	shares := s.pool.Shares(len(s.Breaks))
	firsts := make([]int, len(shares)+1) // each share's first run
	par.Each(len(shares), func(i int) {
		runs := 0
		for at := shares[i].Lo; at < shares[i].Hi; at += 8 {
			runs += bits.OnesCount64(startsAmong(s.Breaks[at:], level))
		}
		firsts[i+1] = runs
	})
	for i := range shares {
		firsts[i+1] += firsts[i]
	}
	starts := make([]int32, firsts[len(shares)]+1)
	starts[len(starts)-1] = int32(len(s.Breaks))
	par.Each(len(shares), func(i int) { s.listStarts(starts[firsts[i]:firsts[i+1]], shares[i], level) })
	return starts
}

func (s Sorted) listStarts(starts []int32, positions par.Range, level Level) {
	const longRun = 32 // rows that are worth a mispredicted branch
	at, next := positions.Lo, 0
	if len(starts)*longRun > positions.Hi-positions.Lo {
		for ; next < len(starts); at++ {
			starts[next] = int32(at)
			next += table.OneIf(s.Breaks[at] <= level)
		}
	}
	for ; next < len(starts); at += 8 {
		for marks := startsAmong(s.Breaks[at:], level); marks != 0; marks &= marks - 1 {
			starts[next], next = int32(at+bits.TrailingZeros64(marks)/8), next+1
		}
	}
}

// startsAmong tests eight breaks at once. It sets the top bit of the byte of each that starts a run.
func startsAmong(breaks []Level, level Level) uint64 {
	const ones = 0x0101010101010101
	if len(breaks) < 8 {
		padded := [8]Level{Same, Same, Same, Same, Same, Same, Same, Same}
		copy(padded[:], breaks)
		breaks = padded[:]
	}
	return (ones*uint64(0x80+level) - binary.LittleEndian.Uint64(breaks)) & (ones * 0x80)
}

// Ranks numbers the distinct keys from 0, in order, and gives each input row its number.
func (s Sorted) Ranks() (ranks []int32, distinct int) {
	ranks = make([]int32, len(s.Rows))
	for position, row := range s.Rows {
		distinct += table.OneIf(s.Breaks[position] != Same)
		ranks[row] = int32(distinct - 1)
	}
	return ranks, distinct
}

// Positions gives each input row its position.
func (s Sorted) Positions() []int32 {
	positions := make([]int32, len(s.Rows))
	s.pool.For(len(positions), func(lo, hi int) {
		for i, row := range s.Rows[lo:hi] {
			positions[row] = int32(lo + i)
		}
	})
	return positions
}

// Firsts gives the first row of each run of equal keys, in input order.
func (s Sorted) Firsts() []int32 {
	isFirst := table.NewBitmap(len(s.Rows))
	for position, row := range s.Rows {
		if s.Breaks[position] == Partition {
			isFirst.Set(int(row))
		}
	}
	return isFirst.Rows()
}

func lowBits(n int) uint64 { return math.MaxUint64 >> (64 - n) }
