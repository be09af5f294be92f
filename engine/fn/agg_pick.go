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
			Name: "min", Traits: Accumulates, Usage: "min(value)", Bind: bindExtreme(1, false, false),
			Doc: "The least value, leaving out NULLs.", Example: runningExample("min(x)"),
		},
		{
			Name: "max", Traits: Accumulates, Usage: "max(value)", Bind: bindExtreme(1, true, false),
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

// beats prefers the lower score, and then the earlier row. The candidate is a row.
func (c candidate) beats(other candidate) bool {
	return c.score < other.score || other.rowPlus == 0 || c.score == other.score && c.rowPlus < other.rowPlus
}

func better(a, b candidate) candidate {
	if b.rowPlus != 0 && b.beats(a) {
		return b
	}
	return a
}

type scoredRows struct {
	scores []int64
	flip   int64 // all ones to prefer high scores
	skip   table.Bitmap
}

func (r *scoredRows) scan(bests []candidate, best candidate, row, step int) {
	for i := range bests {
		if next := r.at(row); next.beats(best) && !r.skip.Has(row) {
			best = next
		}
		bests[i], row = best, row+step
	}
}

func (r *scoredRows) deal(bests []candidate, first int, numbers []int32) {
	for i, number := range numbers {
		if next := r.at(first + i); next.beats(bests[number]) && !r.skip.Has(first+i) {
			bests[number] = next
		}
	}
}

func (r *scoredRows) at(row int) candidate { return candidate{r.scores[row] ^ r.flip, int32(row + 1)} }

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
			for _, position := range order.Sort(in.Pool, in.Rows, keys...).Positions() {
				scores = append(scores, int64(position))
			}
		} else if scores = order.Codes(in.Pool, key); greatest {
			flip = -1
		}
		rows := make([]int32, in.Frames.Len())
		scored := &scoredRows{scores, flip, in.Skip}
		err := window.Fold(in, window.Monoid[candidate]{Scan: scored.scan, Deal: scored.deal, Merge: better}, func(first int, bests []candidate) {
			for i, best := range bests {
				rows[first+i] = best.rowPlus - 1
			}
		})
		return takeRows(in.Args[0], rows, err)
	}
	return func(call Call) (Bound, error) {
		switch len(call.Args) {
		case arity:
			bound := Bound{Args: keptTypes(call), Result: call.Args[0].Type, Framed: kernel}
			if arity == 1 {
				bound.Combine = kernel
			}
			return bound, nil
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
func bindEnd(place int64, skipsNulls bool) func(Call) (Bound, error) {
	return func(call Call) (Bound, error) {
		return bindSameType(call, func(in *window.Input) (*table.Column, error) {
			if skipsNulls {
				in = in.SkippingNulls()
			}
			rows, err := window.Nth(in, window.PerRow{place})
			return takeRows(in.Args[0], rows, err)
		})
	}
}

func bindMode(call Call) (Bound, error) {
	return bindSameType(call, func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		precedence := func(row int) int64 { return int64(row) }
		if in.Order != nil {
			positions := order.Sort(in.Pool, in.Rows, in.Order...).Positions()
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
