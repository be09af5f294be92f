package exec

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file finds the rows that have equal keys, for joins and subqueries.

// side is the keys of some rows.
type side struct {
	rows int
	keys []*table.Column
}

func sideOf(key *table.Column) side { return side{key.Len(), []*table.Column{key}} }

// number gives each row of some sides a number below count that is equal and ordered as its keys are. Some may go unused.
func (e *env) number(sides ...side) (of [][]int32, count int) {
	rows, parts := 0, make([][]*table.Column, len(sides[0].keys))
	for _, s := range sides {
		rows += s.rows
		for i, key := range s.keys {
			parts[i] = append(parts[i], key)
		}
	}
	if len(parts) == 1 {
		if of, count = e.byOffset(parts[0], rows); of != nil {
			return of, count
		}
	}
	var all []int32
	keys := order.Keys(concatEach(parts)...)
	if numbering := order.Number(e.pool, rows, keys...); numbering != nil {
		all, count = numbering.Of, len(numbering.Firsts)
	} else {
		all, count = order.Sort(e.pool, rows, keys...).Ranks()
	}
	for _, s := range sides {
		of, all = append(of, all[:s.rows]), all[s.rows:]
	}
	return of, count
}

// byOffset numbers integers that lie close together, as ids do, by their distance from the least. NULL comes last.
func (e *env) byOffset(columns []*table.Column, rows int) (of [][]int32, count int) {
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, c := range columns {
		if c.Type().Layout() != table.IntLayout || c.IsWide() {
			return nil, 0
		}
		lo, hi := order.Extremes(e.pool, c.Ints(), c.Nulls())
		least, greatest = min(least, lo), max(greatest, hi)
	}
	if least > greatest || uint64(greatest-least) > uint64(min(2*rows, table.MaxRows)) {
		return nil, 0
	}
	null := int32(greatest-least) + 1
	for _, c := range columns {
		numbers := make([]int32, c.Len())
		e.pool.For(len(numbers), func(lo, hi int) {
			out := numbers[lo:hi]
			for i, value := range c.Ints()[lo:hi] {
				out[i] = int32(value - least)
			}
		})
		for _, row := range c.Nulls().Rows() {
			numbers[row] = null
		}
		of = append(of, numbers)
	}
	return of, int(null) + 1
}

// distinctKeys numbers the distinct keys from 0 with no gaps, and gives a row that has each.
func (e *env) distinctKeys(s side) (of, examples []int32) {
	numbers, count := e.number(s)
	of, renumbered := numbers[0], slices.Repeat([]int32{-1}, count)
	for row := len(of) - 1; row >= 0; row-- {
		renumbered[of[row]] = int32(row)
	}
	for number, row := range renumbered {
		if row >= 0 {
			renumbered[number], examples = int32(len(examples)), append(examples, row)
		}
	}
	for row, number := range of {
		of[row] = renumbered[number]
	}
	return of, examples
}

// lookup gives each row of one side some rows of another.
type lookup struct {
	of           []int32 // each row's group, or -1
	starts, ends []int32 // of each group, in rows
	rows         []int32
}

func (l *lookup) find(row int) []int32 {
	group := l.of[row]
	if group < 0 {
		return nil
	}
	return l.rows[l.starts[group]:l.ends[group]]
}

// grouped is the lookup, for rows yet to be named, of the rows that have each number.
func grouped(numbers []int32, count int) lookup {
	edges, rows := make([]int32, count+2), make([]int32, len(numbers))
	for _, number := range numbers {
		edges[number+2]++
	}
	for i := 2; i < len(edges); i++ {
		edges[i] += edges[i-1]
	}
	next := edges[1:] // each moves from its group's start to the next one's
	for row, number := range numbers {
		rows[next[number]] = int32(row)
		next[number]++
	}
	return lookup{starts: edges, ends: next, rows: rows}
}

// perRow is the same lookup with a group for each row, so that its ends can be moved.
func (l *lookup) perRow() lookup {
	return lookup{table.Sequence[int32](len(l.of)), pick(l.starts, l.of), pick(l.ends, l.of), l.rows}
}

// rowKey appends bytes that two rows share exactly when their values are equal.
func rowKey(key []byte, columns []*table.Column, row int) []byte {
	for _, c := range columns {
		start := len(key)
		switch layout := c.Type().Layout(); {
		case c.IsNull(row):
			key = append(key, 0)
			continue
		case layout == table.FloatLayout && math.IsNaN(c.Floats()[row]):
		case layout == table.FloatLayout:
			key = binary.BigEndian.AppendUint64(key, math.Float64bits(c.Floats()[row]+0)) // adding 0 turns -0 into 0
		case layout == table.IntervalLayout:
			key = fmt.Append(key, c.Intervals()[row].Length())
		default:
			key = c.Append(key, row)
		}
		key = append(binary.BigEndian.AppendUint32(key, uint32(len(key)-start)), 1)
	}
	return key
}
