// Package order sorts and groups rows.
//
// All of a row's keys are read as one string of bits, each key taking only as
// many as its values need. The leading bits and the row number are packed into a
// machine word, and the words are radix-sorted on all cores. Rows whose words tie
// are packed again from the bits that follow. Since the row number comes last,
// the sort is stable, and where neighbours first differ tells on which key.
package order

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Level is the part that a key plays. Keys are given in order of level.
type Level uint8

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
}

// Sort orders n rows by keys, and ties by row number. If the pool is cancelled
// the rows are all there, in no useful order.
func Sort(pool par.Pool, n int, keys ...Key) Sorted {
	if n == 0 {
		return Sorted{}
	}
	var lanes []lane
	for _, key := range keys {
		lanes = appendLanes(pool, lanes, key)
	}
	return newSorter(pool, n, lanes).sort()
}

// Starts gives the position at which each run of rows starts that are equal up
// to a level, and last the row count.
func (s Sorted) Starts(level Level) []int32 {
	runs := 0
	for _, differs := range s.Breaks {
		runs += oneIf(differs <= level)
	}
	starts, next := make([]int32, runs+1), 0
	for position, differs := range s.Breaks {
		starts[next] = int32(position)
		next += oneIf(differs <= level)
	}
	starts[runs] = int32(len(s.Breaks))
	return starts
}

// Ranks numbers the distinct keys from 0, in order, and gives each input row its number.
func (s Sorted) Ranks() (ranks []int32, distinct int) {
	ranks = make([]int32, len(s.Rows))
	for position, row := range s.Rows {
		distinct += oneIf(s.Breaks[position] != Same)
		ranks[row] = int32(distinct - 1)
	}
	return ranks, distinct
}

// Positions gives each input row its position.
func (s Sorted) Positions(pool par.Pool) []int32 {
	positions := make([]int32, len(s.Rows))
	pool.For(len(positions), func(lo, hi int) {
		for position := lo; position < hi; position++ {
			positions[s.Rows[position]] = int32(position)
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

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func lowBits(n int) uint64 { return math.MaxUint64 >> (64 - n) }
