package fn

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

func quantileAggregates() []*Func {
	return []*Func{
		{
			Name: "median", Usage: "median(value)", Bind: bindMedian,
			Doc: "The middle value, leaving out NULLs. Of an even number, halfway between the two in the middle; for text, the lower.", Example: runningExample("median(x)"),
		},
		{
			Name: "quantile_cont", Aliases: []string{"percentile_cont"}, Usage: "quantile_cont(value, fraction or list of fractions)", Bind: bindQuantile(true),
			Doc: "The value at a fraction of the way from the least to the greatest, interpolated between its two neighbours.", Example: runningExample("quantile_cont(x, 0.25)"),
		},
		{
			Name: "quantile_disc", Aliases: []string{"quantile", "percentile_disc"}, Usage: "quantile_disc(value, fraction or list of fractions)", Bind: bindQuantile(false),
			Doc: "The least value that at least this fraction of the values do not exceed.", Example: runningExample("quantile_disc(x, 0.25)"),
		},
	}
}

// quantiles is a call of the quantile family.
type quantiles struct {
	fractions  []float64
	descending bool // the fractions were negative, and count from the greatest value
	continuous bool
	asList     bool
}

// interpolatedType is the type of a value that lies between two of type t.
func interpolatedType(t table.Type) (table.Type, bool) {
	switch {
	case t.IsInteger() || t.Kind == table.Null:
		return table.Double.Type(), true
	case t.Kind == table.Date:
		return table.Timestamp.Type(), true
	}
	return t, t.IsNumeric() || t.IsTemporal() || t.Kind == table.Interval
}

func bindMedian(call Call) (Bound, error) {
	if len(call.Args) != 1 {
		return Bound{}, NoMatch(call)
	}
	_, continuous := interpolatedType(call.Args[0].Type)
	return quantiles{fractions: []float64{0.5}, continuous: continuous}.bind(call)
}

func bindQuantile(continuous bool) func(Call) (Bound, error) {
	return func(call Call) (Bound, error) {
		if len(call.Args) != 2 {
			return Bound{}, NoMatch(call)
		}
		if continuous && call.Args[0].Type.Kind == table.Interval {
			return Bound{}, diag.Invalidf(diag.Span{}, "%s cannot interpolate between intervals.", call.Func.Name).
				Hintf("Use median or quantile_disc, or turn the intervals into seconds with epoch(…).")
		}
		given := call.Args[1].Const
		if given == nil || given.IsNull(0) {
			return Bound{}, diag.Invalidf(diag.Span{}, "The fraction of %s must be a constant, such as 0.9.", call.Func.Name)
		}
		q := quantiles{continuous: continuous, asList: given.Type().Kind == table.List}
		if q.asList {
			lists := given.Lists()
			given = lists.Items.Slice(int(lists.Extents[0].Lo), int(lists.Extents[0].Hi))
		}
		fractions, err := Cast(given, table.Double.Type(), false)
		if err != nil {
			return Bound{}, err
		}
		ascending := false
		for i, fraction := range fractions.Floats() {
			q.descending, ascending = q.descending || fraction < 0, ascending || fraction > 0
			if fractions.IsNull(i) || !(math.Abs(fraction) <= 1) || q.descending && ascending {
				return Bound{}, diag.Invalidf(diag.Span{}, "The fraction of %s must lie between 0 and 1.", call.Func.Name).
					Hintf("The 90th percentile is 0.9.")
			}
			q.fractions = append(q.fractions, math.Abs(fraction))
		}
		return q.bind(call)
	}
}

func (q quantiles) bind(call Call) (Bound, error) {
	bound := Bound{Args: keptTypes(call), Framed: q.compute}
	if q.continuous {
		var ok bool
		if bound.Args[0], ok = interpolatedType(bound.Args[0]); !ok {
			return Bound{}, NoMatch(call)
		}
	}
	if bound.Result = bound.Args[0]; q.asList {
		bound.Result = table.ListOf(bound.Result)
	}
	return bound, nil
}

// place gives where a fraction falls among n values: a place from 0, and how far on to the next.
func (q quantiles) place(fraction float64, n int) (int, float64) {
	if q.continuous {
		place, rest := math.Modf(fraction * float64(n-1))
		return int(place), rest
	}
	const slack = 1e-12 // 0.07 × 100 is a hair over 7 in floats
	return max(int(math.Ceil(fraction*float64(n)*(1-slack))), 1) - 1, 0
}

func (q quantiles) compute(in *window.Input) (*table.Column, error) {
	in, values, each := in.SkippingNulls(), in.Args[0], len(q.fractions)
	descending := q.descending != (len(in.Order) > 0 && in.Order[0].Desc && in.Order[0].Column == values)
	frames := in.Frames.Len()
	lows, highs, rests := make([]int32, frames*each), make([]int32, frames*each), make([]float64, frames*each)
	err := window.Ranked(in, order.Key{Column: values, Desc: descending}, func(frame int, set *window.RankSet) {
		for i, fraction := range q.fractions {
			at := frame*each + i
			place, rest := q.place(fraction, set.Len())
			lows[at] = set.Row(place)
			if highs[at], rests[at] = lows[at], rest; rest > 0 {
				highs[at] = set.Row(place + 1)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	result := values.Take(lows)
	if q.continuous {
		result = interpolate(result, values.Take(highs), rests)
	}
	if !q.asList {
		return result, nil
	}
	extents := make([]table.Extent, frames)
	for i := range extents {
		extents[i] = table.Extent{Lo: int32(i * each), Hi: int32((i + 1) * each)}
	}
	return table.NewLists(table.Lists{Extents: extents, Items: result}, window.Empty(in)), nil
}

// interpolate moves each low value the given share of the way to its high one, rounding as DuckDB does.
func interpolate(low, high *table.Column, shares []float64) *table.Column {
	weighted := func(a, b, share float64) float64 { return float64(a*(1-share)) + float64(b*share) }
	switch typ := low.Type(); {
	case typ.Kind == table.Double:
		return between(low, high, shares, weighted)
	case typ.Kind == table.Float:
		return between(low, high, shares, func(a, b, share float64) float64 {
			gap := float64(float32(b - a))
			if math.IsNaN(gap) || math.IsInf(gap, 0) {
				return float64(float32(weighted(a, b, share)))
			}
			return float64(float32(a + gap*share))
		})
	case typ.Kind == table.Interval:
		return between(low, high, shares, func(a, b table.Duration, share float64) table.Duration {
			days, micros := advance(a.Length(), b.Length(), share, math.Round).QuoRem(table.Wide(table.MicrosPerDay))
			months := int64(0)
			if int64(days.Lo) != int64(int32(days.Lo)) { // too many to keep as days
				months = int64(days.Lo) / 30
			}
			return table.Duration{Months: int32(months), Days: int32(int64(days.Lo) - months*30), Micros: int64(micros.Lo)}
		})
	case typ.IsTemporal():
		return between(low, high, shares, func(a, b int64, share float64) int64 {
			return int64(math.Round(math.FMA(float64(a), 1-share, float64(b)*share)))
		})
	case typ.Width <= narrowDecimalWidth:
		return between(low, high, shares, func(a, b int64, share float64) int64 {
			return int64(math.FMA(float64(b-a), share, float64(a)))
		})
	}
	return between(low, high, shares, func(a, b table.Int128, share float64) table.Int128 { return advance(a, b, share, math.Trunc) })
}

// narrowDecimalWidth is the most digits that DuckDB keeps in 64 bits, and interpolates as a DOUBLE.
const narrowDecimalWidth = 18

// advance moves a by a share of its distance to b. Only that distance is rounded, so close values keep all their digits.
func advance(a, b table.Int128, share float64, round func(float64) float64) table.Int128 {
	gap, fits := b.Sub(a)
	if !fits {
		return table.WideFromFloat(a.Float64()*(1-share) + b.Float64()*share)
	}
	moved, _ := a.Add(table.WideFromFloat(round(gap.Float64() * share)))
	return moved
}

func between[T table.Scalar](low, high *table.Column, shares []float64, mix func(a, b T, share float64) T) *table.Column {
	lows, highs, mixed := table.Values[T](low), table.Values[T](high), make([]T, len(shares))
	for i, share := range shares {
		if mixed[i] = lows[i]; share > 0 {
			mixed[i] = mix(lows[i], highs[i], share)
		}
	}
	return table.New(low.Type(), mixed, low.Nulls())
}
