package fn

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// pickAggregates answer with the value of one of their rows.
func pickAggregates() []*Func {
	return []*Func{
		{
			Name: "min", Usage: "min(value)", Bind: bindExtreme(1, false, false),
			Doc: "The least value, leaving out NULLs.", Example: runningExample("min(x)"),
		},
		{
			Name: "max", Usage: "max(value)", Bind: bindExtreme(1, true, false),
			Doc: "The greatest value, leaving out NULLs. Over an ordered window it is the greatest so far.", Example: runningExample("max(x)"),
		},
		{
			Name: "arg_min", Aliases: []string{"argmin", "min_by"}, Traits: FollowsOrder, Usage: "arg_min(value, key)", Bind: bindExtreme(2, false, false),
			Doc: "The value on the row with the least key, leaving out rows where either is NULL.", Example: runningExample("arg_min(id, x)"),
		},
		{
			Name: "arg_max", Aliases: []string{"argmax", "max_by"}, Traits: FollowsOrder, Usage: "arg_max(value, key)", Bind: bindExtreme(2, true, false),
			Doc: "The value on the row with the greatest key, leaving out rows where either is NULL.", Example: runningExample("arg_max(x, id)"),
		},
		{
			Name: "arg_min_null", Traits: FollowsOrder, Usage: "arg_min_null(value, key)", Bind: bindExtreme(2, false, true),
			Doc: "As arg_min, but the value may be NULL.", Example: runningExample("arg_min_null(id, x)"),
		},
		{
			Name: "arg_max_null", Traits: FollowsOrder, Usage: "arg_max_null(value, key)", Bind: bindExtreme(2, true, true),
			Doc: "As arg_max, but the value may be NULL.", Example: runningExample("arg_max_null(x, id)"),
		},
		{
			Name: "first", Aliases: []string{"arbitrary"}, Traits: FollowsOrder | SkipsNulls, Usage: "first(value [ORDER BY …])", Bind: bindEnd(0, false),
			Doc: "The value on the first row, even if it is NULL. With OVER it is first_value.", Example: runningExample("first(x)"),
		},
		{
			Name: "last", Traits: FollowsOrder | SkipsNulls, Usage: "last(value [ORDER BY …])", Bind: bindEnd(window.FromEnd, false),
			Doc: "The value on the last row, even if it is NULL. With OVER it is last_value.", Example: runningExample("last(x)"),
		},
		{
			Name: "any_value", Traits: FollowsOrder, Usage: "any_value(value [ORDER BY …])", Bind: bindEnd(0, true),
			Doc: "The first value that is not NULL.", Example: runningExample("any_value(x)"),
		},
		{
			Name: "mode", Traits: FollowsOrder, Usage: "mode(value)", Bind: bindMode,
			Doc: "The commonest value, leaving out NULLs. Of values that are equally common, the first.", Example: runningExample("mode(x)"),
		},
	}
}

// candidate is a row with the score by which it is picked. The zero candidate is no row.
type candidate struct {
	score   int64
	rowPlus int32 // the row, plus one
}

// better prefers the lower score, and then the earlier row.
func better(a, b candidate) candidate {
	if a.rowPlus == 0 || b.rowPlus != 0 && (b.score < a.score || b.score == a.score && b.rowPlus < a.rowPlus) {
		return b
	}
	return a
}

// bindExtreme is the type rule of a function that gives its first argument where its last is least or greatest.
func bindExtreme(arity int, greatest, keepsNullValues bool) func(Call) (Bound, error) {
	kernel := func(in *window.Input) (*table.Column, error) {
		key := in.Args[arity-1]
		if in = in.WithRepeats().Skipping(key.Nulls()); !keepsNullValues {
			in = in.SkippingNulls()
		}
		var scores []int64
		var flip int64
		if in.Order != nil && arity > 1 {
			keys := append([]order.Key{{Column: key, Desc: greatest}}, in.Order...)
			for _, position := range order.Sort(in.Pool, in.Rows, keys...).Positions(in.Pool) {
				scores = append(scores, int64(position))
			}
		} else if scores = order.Codes(in.Pool, key); greatest {
			flip = -1
		}
		rows, skip := make([]int32, in.Frames.Len()), in.Skip
		err := window.Fold(in, window.Monoid[candidate]{Merge: better, Extend: func(best candidate, lo, hi int) candidate {
			for row := lo; row < hi; row++ {
				if score := scores[row] ^ flip; (score < best.score || best.rowPlus == 0) && !skip.Has(row) {
					best = candidate{score, int32(row + 1)}
				}
			}
			return best
		}}, func(frame int, best candidate) { rows[frame] = best.rowPlus - 1 })
		return takeRows(in.Args[0], rows, err)
	}
	return func(call Call) (Bound, error) {
		switch len(call.Args) {
		case arity:
			return Bound{Args: keptTypes(call), Result: call.Args[0].Type, Framed: kernel}, nil
		case arity + 1:
			return Bound{}, diag.Unsupportedf(diag.Span{}, "%s with a number of values to return", call.Func.Name)
		}
		return Bound{}, NoMatch(call)
	}
}

func takeRows(values *table.Column, rows []int32, err error) (*table.Column, error) {
	if err != nil {
		return nil, err
	}
	return values.Take(rows), nil
}

// bindSameType is the type rule of a function of one value of any type, which it keeps.
func bindSameType(call Call, kernel FramedKernel) (Bound, error) {
	if len(call.Args) != 1 {
		return Bound{}, NoMatch(call)
	}
	return Bound{Args: keptTypes(call), Result: call.Args[0].Type, Framed: kernel}, nil
}

// bindEnd is the type rule of a function that gives the first or the last value of a frame.
func bindEnd(place int, skipsNulls bool) func(Call) (Bound, error) {
	return func(call Call) (Bound, error) {
		return bindSameType(call, func(in *window.Input) (*table.Column, error) {
			if skipsNulls {
				in = in.SkippingNulls()
			}
			rows, err := window.Nth(in, func(int) int { return place })
			return takeRows(in.Args[0], rows, err)
		})
	}
}

func bindMode(call Call) (Bound, error) {
	return bindSameType(call, func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		precedence := func(row int) int64 { return int64(row) }
		if in.Order != nil {
			positions := order.Sort(in.Pool, in.Rows, in.Order...).Positions(in.Pool)
			precedence = func(row int) int64 { return int64(positions[row]) }
		}
		rows := make([]int32, in.Frames.Len())
		err := window.FoldValues(in, func(first, count int) candidate {
			if in.Distinct {
				count = 1
			}
			return candidate{precedence(first) - int64(count)<<32, int32(first + 1)}
		}, better, func(frame int, best candidate) { rows[frame] = best.rowPlus - 1 })
		return takeRows(in.Args[0], rows, err)
	})
}
