package window

import (
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Input is what a framed kernel reads. Its columns are in window order.
type Input struct {
	Pool   par.Pool
	Rows   int
	Share  float64 // of the window's rows that these are, for kernels that have a budget; 0 means all
	Layout *Layout // nil under GROUP BY
	Frames *Frames // nil for a function that ignores its frame
	Args   []*table.Column
	Skip   table.Bitmap // rows that are in no frame: FILTER or IGNORE NULLS dropped them
	Order  []order.Key  // the ORDER BY among the arguments
	// Distinct asks that each value of the arguments count once per frame.
	Distinct bool
}

// PerRow is a number for each row, or a single one for all.
type PerRow []int64

// At is the number for a row.
func (p PerRow) At(row int) int { return int(p[min(row, len(p)-1)]) }

// NumbersOf reads a column of integers through a function, which is told whether the value is NULL.
func NumbersOf(column *table.Column, read func(value int64, isNull bool) int64) PerRow {
	if column.IsConst() {
		column = column.Slice(0, 1)
	}
	numbers := make(PerRow, column.Len())
	for row, value := range column.Ints() {
		numbers[row] = read(value, column.IsNull(row))
	}
	return numbers
}

// Skipping is the input without some more rows.
func (in *Input) Skipping(rows table.Bitmap) *Input {
	fewer := *in
	fewer.Skip = in.Skip.Or(rows)
	return &fewer
}

// SkippingNulls is the input without the rows in which any argument is NULL.
func (in *Input) SkippingNulls() *Input {
	for _, arg := range in.Args {
		in = in.Skipping(arg.Nulls())
	}
	return in
}

// WithRepeats is the input without DISTINCT, for functions that it cannot change.
func (in *Input) WithRepeats() *Input {
	all := *in
	all.Distinct = false
	return &all
}

// Sum adds up each frame from prefix sums. They may wrap around, so only the
// frames' own sums need fit 64 bits. It ignores DISTINCT.
func Sum(in *Input, values []int64) []int64 {
	if in.Frames.numbers != nil {
		return sumScattered(in, values)
	}
	if in.Frames.apart {
		return sumApart(in, values)
	}
	prefix, total, skip := make([]int64, len(values)+1), int64(0), in.Skip
	for row, value := range values {
		total += value & int64(skip.Unless(row))
		prefix[row+1] = total
	}
	frames := in.Frames
	sums := make([]int64, frames.Len())
	in.Pool.For(len(sums), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if !frames.HasHoles() {
				outer := frames.Outer(i)
				sums[i] = prefix[outer.Hi] - prefix[outer.Lo]
				continue
			}
			for _, piece := range frames.At(i) {
				sums[i] += prefix[piece.Hi] - prefix[piece.Lo]
			}
		}
	})
	return sums
}

// sumApart needs no prefix sums, since it reads each row once anyway.
func sumApart(in *Input, values []int64) []int64 {
	sums, skip := make([]int64, in.Frames.Len()), in.Skip
	shares := in.Pool.SharesOf(len(sums), in.Rows)
	par.Each(len(shares), func(share int) {
		for i := shares[share].Lo; i < shares[share].Hi; i++ {
			group, total := in.Frames.Outer(i), int64(0)
			for n, value := range values[group.Lo:group.Hi] {
				total += value & int64(skip.Unless(group.Lo+n))
			}
			sums[i] = total
		}
	})
	return sums
}
