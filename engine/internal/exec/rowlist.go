package exec

import (
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has what operators do with lists of row numbers.

// span is the rows from lo up to hi.
func span(lo, hi int) []int32 {
	rows := make([]int32, hi-lo)
	for i := range rows {
		rows[i] = int32(lo + i)
	}
	return rows
}

// shifted is some rows, all moved by one distance.
func shifted(rows []int32, by int) []int32 {
	if by == 0 {
		return rows
	}
	moved := make([]int32, len(rows))
	for i, row := range rows {
		moved[i] = row + int32(by)
	}
	return moved
}

// pick is some of the rows, and -1 for a negative pick.
func pick(rows, picks []int32) []int32 {
	picked := make([]int32, len(picks))
	par.Pool{}.For(len(picks), func(lo, hi int) {
		out := picked[lo:hi]
		for i, at := range picks[lo:hi] {
			if out[i] = -1; at >= 0 {
				out[i] = rows[at]
			}
		}
	})
	return picked
}

// marked marks some of n rows, and passes over -1.
func marked(rows []int32, n int) table.Bitmap {
	marks := table.NewBitmap(n)
	for _, row := range rows {
		if row >= 0 {
			marks.Set(int(row))
		}
	}
	return marks
}

// byRow sorts the places of a list by the rows that they hold.
func (e *env) byRow(rows []int32) order.Sorted {
	keys := make([]int64, len(rows))
	for i, row := range rows {
		keys[i] = int64(row)
	}
	return order.Sort(e.pool, len(keys), order.Key{Column: table.New(table.BigInt.Type(), keys, nil)})
}
