package fn

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

func windowFuncs() []*Func {
	byValue := func(call string) string { return overSample(call + " OVER (ORDER BY x)") }
	funcs := []*Func{
		{
			Name: "row_number", Traits: IgnoresFrame | FollowsOrder, Usage: "row_number()", Bind: framedOver(table.BigInt, rowNumber),
			Doc: "Numbers the rows of the partition 1, 2, 3. Rows that tie get different numbers, in no promised order.", Example: runningExample("row_number()"),
		},
		{
			Name: "rank", Traits: IgnoresFrame, Usage: "rank()", Bind: framedOver(table.BigInt, sparseRank),
			Doc: "One more than the number of rows ahead. Rows that tie share a rank, and a gap follows them: 1, 2, 2, 4.", Example: byValue("rank()"),
		},
		{
			Name: "dense_rank", Aliases: []string{"rank_dense"}, Traits: IgnoresFrame | NoArgOrder, Usage: "dense_rank()", Bind: framedOver(table.BigInt, denseRank),
			Doc: "One more than the number of distinct values ahead. Rows that tie share a rank, and no gap follows: 1, 2, 2, 3.", Example: byValue("dense_rank()"),
		},
		{
			Name: "percent_rank", Traits: IgnoresFrame, Usage: "percent_rank()", Bind: framedOver(table.Double, percentRank),
			Doc: "The share of the other rows that are ahead: (rank - 1) / (rows - 1).", Example: byValue("percent_rank()"),
		},
		{
			Name: "cume_dist", Traits: IgnoresFrame, Usage: "cume_dist()", Bind: framedOver(table.Double, cumeDist),
			Doc: "The share of the partition's rows that are ahead of this one or tie with it.", Example: byValue("cume_dist()"),
		},
		{
			Name: "ntile", Traits: IgnoresFrame | FollowsOrder, Usage: "ntile(buckets)", Bind: framedOver(table.BigInt, ntile, table.BigInt),
			Doc: "Deals the rows, in order, into buckets as equal as can be. The larger buckets come first.", Example: runningExample("ntile(3)"),
		},
		{
			Name: "lag", Traits: IgnoresFrame | FollowsOrder | SkipsNulls, Usage: "lag(value [, offset [, default]] [IGNORE NULLS])", Bind: bindShift(-1),
			Doc: "The value some rows back, one by default. The default stands in only where there is no such row.", Example: runningExample("lag(x)"),
		},
		{
			Name: "lead", Traits: IgnoresFrame | FollowsOrder | SkipsNulls, Usage: "lead(value [, offset [, default]] [IGNORE NULLS])", Bind: bindShift(1),
			Doc: "The value some rows ahead, one by default. The default stands in only where there is no such row.", Example: runningExample("lead(x, 1, 0)"),
		},
		{
			Name: "first_value", Traits: FollowsOrder | SkipsNulls, Usage: "first_value(value [IGNORE NULLS])", Bind: bindEnd(0, false),
			Doc: "The value on the first row of the frame.", Example: runningExample("first_value(x)"),
		},
		{
			Name: "last_value", Traits: FollowsOrder | SkipsNulls, Usage: "last_value(value [IGNORE NULLS])", Bind: bindEnd(window.FromEnd, false),
			Doc: "The value on the last row of the frame. The default frame ends at the current row's ties, not at the end of the partition.", Example: runningExample("last_value(x)"),
		},
		{
			Name: "nth_value", Traits: FollowsOrder | SkipsNulls, Usage: "nth_value(value, n [IGNORE NULLS])", Bind: bindNthValue,
			Doc: "The value on the nth row of the frame, from 1, or NULL if the frame is shorter.", Example: runningExample("nth_value(x, 2)"),
		},
	}
	for _, f := range funcs {
		f.Class, f.Group = Window, "Window functions"
	}
	return funcs
}

func bindNthValue(call Call) (Bound, error) {
	if len(call.Args) != 2 || !castsImplicitly(call.Args[1], table.BigInt.Type()) {
		return Bound{}, NoMatch(call)
	}
	value := call.Args[0].Type
	return Bound{Args: []table.Type{value, table.BigInt.Type()}, Result: value, Framed: func(in *window.Input) (*table.Column, error) {
		rows, err := window.Nth(in, window.NumbersOf(in.Args[1], func(place int64, isNull bool) int64 {
			if isNull || place < 1 {
				return -1
			}
			return min(place, math.MaxInt32) - 1
		}))
		return takeRows(in.Args[0], rows, err)
	}}, nil
}

func bindShift(direction int64) func(Call) (Bound, error) {
	return func(call Call) (Bound, error) {
		given := len(call.Args)
		if given < 1 || given > 3 || given > 1 && !castsImplicitly(call.Args[1], table.BigInt.Type()) {
			return Bound{}, NoMatch(call)
		}
		value := call.Args[0].Type
		return Bound{Args: []table.Type{value, table.BigInt.Type(), value}[:given], Result: value, Framed: func(in *window.Input) (*table.Column, error) {
			offsets, nulls := window.PerRow{direction}, table.Bitmap(nil)
			if given > 1 {
				offsets = window.NumbersOf(in.Args[1], func(offset int64, _ bool) int64 { return direction * max(min(offset, table.MaxRows), -table.MaxRows) })
				nulls = in.Args[1].Nulls()
			}
			if len(offsets) == 1 && given < 3 && in.Skip == nil && in.Order == nil {
				return window.Slid(in, offsets.At(0)).WithNulls(nulls), nil
			}
			rows, err := window.Shift(in, offsets)
			if err != nil {
				return nil, err
			}
			values := in.Args[0]
			if given > 2 {
				values = table.Concat(values, in.Args[2])
				for row, source := range rows {
					if source < 0 {
						rows[row] = int32(in.Rows + row)
					}
				}
			}
			return values.Take(rows).WithNulls(nulls), nil
		}}, nil
	}
}
