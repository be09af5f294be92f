// Package compare lines up the rows of two tables and finds the values that differ.
//
// Columns are compared by position and rows as multisets. Rows are paired by
// hashing, a column at a time: first those that are equal, then each remaining
// row with the one most like it.
package compare

import (
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/table"
)

// Options say what is known of the left table.
type Options struct {
	// Runs gives the first row of each run within which rows may come in any order, and
	// last the row count. Nil makes the whole table one run.
	Runs []int32
	// Identifying lists the columns most likely to say which row is which. It only affects
	// how rows that differ are paired, never whether the tables are the same.
	Identifying []int
}

// Diff is how a right table compares with a left one.
type Diff struct {
	Partner []int32 // for each left row, the right row that faces it, or -1
	Extra   []int32 // the right rows that face nothing
	Unequal []int32 // the left rows that differ from their partners or have none, ascending

	ColumnDiffers []bool // of the columns that both have, those in which some partners differ
	Retyped       []int  // the columns whose types differ; their values are compared as text
	Reshaped      bool   // the numbers of columns differ

	columns []column
}

// Same reports whether the tables have the same types and rows, in an order that the runs allow.
func (d *Diff) Same() bool { return d.SameShape() && len(d.Unequal) == 0 && len(d.Extra) == 0 }

// SameShape reports whether the tables have the same types, column for column.
func (d *Diff) SameShape() bool { return !d.Reshaped && len(d.Retyped) == 0 }

// Moved reports whether some right row faces a left row of another number.
func (d *Diff) Moved() bool {
	for row, partner := range d.Partner {
		if partner >= 0 && int(partner) != row {
			return true
		}
	}
	return false
}

// Differs reports whether a value of the left table differs from the one that faces it, or faces none.
func (d *Diff) Differs(row, column int) bool {
	return d.Partner[row] < 0 || column >= len(d.columns) || !d.columns[column].equal(row, int(d.Partner[row]))
}

// Tables compares right with left. Floats may differ by rounding; all else must be exact.
func Tables(left, right *table.Table, options Options) *Diff {
	d := &Diff{Reshaped: len(left.Columns) != len(right.Columns)}
	for i := range min(len(left.Columns), len(right.Columns)) {
		a, b := left.Columns[i], right.Columns[i]
		if !a.Type().Equal(b.Type()) {
			d.Retyped, a, b = append(d.Retyped, i), asText(a), asText(b)
		}
		d.columns = append(d.columns, newColumn(a, b))
	}
	d.ColumnDiffers = make([]bool, len(d.columns))
	if left.Len() == right.Len() && d.equalInPlace(left.Len()) {
		d.Partner = table.Sequence[int32](left.Len())
		return d
	}

	m := newMatcher(d.columns, left.Len(), right.Len())
	if left.Len() == right.Len() { // otherwise the runs do not say where the right rows belong
		m.run = runNumbers(options.Runs, d.columns)
	}
	m.pairEqual()
	unsure := slices.Clone(m.free[leftSide])
	m.pairAlike(options.Identifying)
	d.Partner, d.Extra = m.partner, m.free[rightSide]
	for i, wrong := range m.unequal(unsure, d.ColumnDiffers) {
		if wrong {
			d.Unequal = append(d.Unequal, unsure[i])
		}
	}
	return d
}

// Identical reports whether two tables hold exactly the same values in the same order.
func Identical(left, right *table.Table) bool {
	return left.Len() == right.Len() && slices.EqualFunc(left.Columns, right.Columns, func(a, b *table.Column) bool {
		return a.Type().Equal(b.Type()) && everyRow(a.Len(), equality(a, b, false))
	})
}

func (d *Diff) equalInPlace(rows int) bool {
	// A glance at every column first, since the one that differs is often the last.
	for _, n := range []int{min(rows, 256), rows} {
		for _, column := range d.columns {
			if !everyRow(n, column.equal) {
				return false
			}
		}
	}
	return true
}

func everyRow(rows int, equal func(i, j int) bool) bool {
	for row := range rows {
		if !equal(row, row) {
			return false
		}
	}
	return true
}

func asText(c *table.Column) *table.Column {
	text := make([]string, c.Len())
	for row := range text {
		text[row] = c.String(row)
	}
	return table.New(table.Varchar.Type(), text, c.Nulls())
}

// runNumbers numbers each row's run. Rows whose floats differ only by rounding can be sorted
// either way, as each engine rounds in its own way, so their runs are joined.
func runNumbers(runs []int32, columns []column) []uint32 {
	if len(runs) <= 2 {
		return nil
	}
	numbers := make([]uint32, runs[len(runs)-1])
	for _, first := range runs[1 : len(runs)-1] {
		numbers[first] = 1
	}
	for _, column := range columns {
		for _, side := range column.sides {
			if side.Type().IsFloat() {
				joinBlurred(side, numbers)
			}
		}
	}
	for row := 1; row < len(numbers); row++ {
		numbers[row] += numbers[row-1]
	}
	return numbers
}

// joinBlurred clears the starts inside each stretch of rows whose values are nearly, but not all exactly, equal.
func joinBlurred(c *table.Column, starts []uint32) {
	values, blur := c.Floats(), tolerance{relative: sortingBlur}
	for lo, hi := 0, 1; lo < len(values); lo, hi = hi, hi+1 {
		blurred := false
		for ; hi < len(values) && !c.IsNull(lo) && !c.IsNull(hi) && blur.allows(values[lo], values[hi]); hi++ {
			blurred = blurred || !(tolerance{}).allows(values[lo], values[hi])
		}
		if blurred {
			clear(starts[lo+1 : hi])
		}
	}
}

// both runs task(0) and task(1), at once if there are enough rows to pay for it.
func both(rows int, task func(half int)) {
	var other sync.WaitGroup
	defer other.Wait()
	if rows > 1<<14 {
		other.Go(func() { task(1) })
	} else {
		task(1)
	}
	task(0)
}
