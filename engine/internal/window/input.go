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
	Layout *Layout // nil under GROUP BY
	Frames *Frames // nil for a function that ignores its frame
	Args   []*table.Column
	Skip   table.Bitmap // rows that are in no frame: FILTER or IGNORE NULLS dropped them
	Order  []order.Key  // the ORDER BY among the arguments
	// Distinct asks that each value of the arguments count once per frame.
	Distinct bool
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

// Kept lists the rows that are not skipped.
type Kept struct {
	Rows   []int32 // nil if no row is skipped
	before []int32
}

// Kept numbers the rows that are not skipped.
func (in *Input) Kept() Kept {
	if in.Skip == nil {
		return Kept{}
	}
	rows, before, count := make([]int32, in.Rows+1), make([]int32, in.Rows+1), int32(0)
	for row := range in.Rows {
		rows[count], before[row] = int32(row), count
		count += int32(^in.Skip[row>>6] >> (row & 63) & 1)
	}
	before[in.Rows] = count
	return Kept{rows[:count], before}
}

// Before counts the kept rows that come before a row.
func (k *Kept) Before(row int) int {
	if k.before == nil {
		return row
	}
	return int(k.before[row])
}

// Row is the nth kept row, from 0.
func (k *Kept) Row(n int) int32 {
	if k.before == nil {
		return int32(n)
	}
	return k.Rows[n]
}

// In counts the kept rows of an interval.
func (k *Kept) In(piece Interval) int { return k.Before(piece.Hi) - k.Before(piece.Lo) }

func (k *Kept) inFrame(frame Frame) int { return k.In(frame[0]) + k.In(frame[1]) + k.In(frame[2]) }

// Count gives the number of rows in each frame.
func Count(in *Input) ([]int64, error) {
	if in.Distinct {
		return countDistinct(in)
	}
	kept, frames := in.Kept(), in.Frames
	counts := make([]int64, frames.Len())
	in.Pool.For(len(counts), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if frames.HasHoles() {
				counts[i] = int64(kept.inFrame(frames.At(i)))
			} else {
				counts[i] = int64(kept.In(frames.Outer(i)))
			}
		}
	})
	return counts, nil
}

// Empty marks the frames that have no rows.
func Empty(in *Input) table.Bitmap {
	kept, frames := in.Kept(), in.Frames
	empty := table.NewBitmap(frames.Len())
	in.Pool.For(frames.Len(), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if kept.In(frames.Outer(i)) == 0 || frames.HasHoles() && kept.inFrame(frames.At(i)) == 0 {
				empty.Set(i)
			}
		}
	})
	return empty
}

// Sum adds up each frame from prefix sums. They may wrap around, so only the
// frames' own sums need fit 64 bits. It ignores DISTINCT.
func Sum(in *Input, values []int64) []int64 {
	if in.Frames.apart {
		return sumApart(in, values)
	}
	prefix, total, skip := make([]int64, len(values)+1), int64(0), in.Skip
	for row, value := range values {
		if !skip.Has(row) {
			total += value
		}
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

// FromEnd is the place that asks Nth for a frame's last row.
const FromEnd = -2

// Nth finds, in each frame, the row at the place that place gives, from 0, or -1
// if there is none. It follows the ORDER BY among the arguments.
func Nth(in *Input, place func(frame int) int) ([]int32, error) {
	rows := make([]int32, in.Frames.Len())
	if in.Order != nil {
		return rows, ranked(in, order.Sort(in.Pool, in.Rows, in.Order...), func(i int, set *RankSet) {
			if n := place(i); n == FromEnd {
				rows[i] = set.Row(set.Len() - 1)
			} else {
				rows[i] = set.Row(n)
			}
		})
	}
	kept := in.Kept()
	in.Pool.For(len(rows), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			rows[i] = -1
			n := place(i)
			for _, piece := range in.Frames.At(i) {
				size := kept.In(piece)
				if n == FromEnd {
					if size > 0 {
						rows[i] = kept.Row(kept.Before(piece.Hi) - 1)
					}
					continue
				}
				if n < size {
					if n >= 0 {
						rows[i] = kept.Row(kept.Before(piece.Lo) + n)
					}
					break
				}
				n -= size
			}
		}
	})
	return rows, nil
}

// sumApart needs no prefix sums, since it reads each row once anyway.
func sumApart(in *Input, values []int64) []int64 {
	sums := make([]int64, in.Frames.Len())
	shares := in.Pool.SharesOf(len(sums), in.Rows)
	par.Each(len(shares), func(share int) {
		for i := shares[share].Lo; i < shares[share].Hi; i++ {
			var total int64
			for rest := in.Frames.Outer(i); rest.Lo < rest.Hi; {
				end := in.Skip.Next(rest.Lo, rest.Hi)
				for _, value := range values[rest.Lo:end] {
					total += value
				}
				rest.Lo = end + 1
			}
			sums[i] = total
		}
	})
	return sums
}
