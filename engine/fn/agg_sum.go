package fn

import (
	"math"
	"sync/atomic"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

func sumAggregates() []*Func {
	return []*Func{
		{
			Name: "count", Aliases: []string{"count_star"}, Traits: Accumulates, Usage: "count(*), count(value)", Bind: bindCount,
			Doc: "The number of rows, or of values that are not NULL. It is 0, never NULL, when there are none.", Example: runningExample("count(*)"),
		},
		{
			Name: "count_if", Aliases: []string{"countif"}, Traits: Accumulates, Usage: "count_if(condition)", Bind: framedOver(table.HugeInt, countIf, table.Boolean),
			Doc: "The number of rows on which the condition is true.", Example: runningExample("count_if(x >= 20)"),
		},
		{
			Name: "sum", Traits: Accumulates, Usage: "sum(number)", Bind: bindSum,
			Doc: "The total, leaving out NULLs. It is exact for integers and decimals, and NULL when there are no values.", Example: runningExample("sum(x)"),
		},
		{
			Name: "avg", Aliases: []string{"mean"}, Traits: Accumulates, Usage: "avg(number, timestamp or interval)", Bind: bindAvg,
			Doc: "The mean, leaving out NULLs.", Example: runningExample("avg(x)"),
		},
		{
			Name: "product", Traits: Accumulates, Usage: "product(number)", Bind: framedOver(table.Double, productOf, table.Double),
			Doc: "The values multiplied together, leaving out NULLs.", Example: runningExample("product(x)"),
		},
		{
			Name: "bool_and", Traits: Accumulates, Usage: "bool_and(condition)", Bind: framedOver(table.Boolean, anyIs(false), table.Boolean),
			Doc: "Whether the condition is true on every row, leaving out NULLs.", Example: runningExample("bool_and(x < 40)"),
		},
		{
			Name: "bool_or", Traits: Accumulates, Usage: "bool_or(condition)", Bind: framedOver(table.Boolean, anyIs(true), table.Boolean),
			Doc: "Whether the condition is true on any row, leaving out NULLs.", Example: runningExample("bool_or(x = 20)"),
		},
	}
}

func bindCount(call Call) (Bound, error) {
	if len(call.Args) > 1 {
		return Bound{}, NoMatch(call)
	}
	return Bound{Args: keptTypes(call), Result: table.BigInt.Type(), Framed: countValues, Combine: exactTotal(table.BigInt.Type())}, nil
}

func countValues(in *window.Input) (*table.Column, error) {
	counts, err := window.Count(in.SkippingNulls())
	return table.New(table.BigInt.Type(), counts, nil), err
}

// countEqual counts, in each frame, the booleans that equal wanted, and marks the frames that have no values.
func countEqual(in *window.Input, wanted bool) (counts []int64, empty table.Bitmap, err error) {
	in = in.SkippingNulls()
	others := table.NewBitmap(in.Rows)
	for row, value := range in.Args[0].Bools() {
		if value != wanted {
			others.Set(row)
		}
	}
	if counts, err = window.Count(in.Skipping(others)); err != nil {
		return nil, nil, err
	}
	return counts, window.Empty(in), nil
}

func countIf(in *window.Input) (*table.Column, error) {
	counts, empty, err := countEqual(in, true)
	return table.New(table.HugeInt.Type(), counts, empty), err
}

// anyIs gives decisive if any value equals it, and otherwise its opposite.
func anyIs(decisive bool) FramedKernel {
	return func(in *window.Input) (*table.Column, error) {
		counts, empty, err := countEqual(in.WithRepeats(), decisive)
		values := make([]bool, len(counts))
		for i, count := range counts {
			values[i] = count > 0 == decisive
		}
		return table.New(table.Boolean.Type(), values, empty), err
	}
}

func bindSum(call Call) (Bound, error) {
	if len(call.Args) != 1 {
		return Bound{}, NoMatch(call)
	}
	arg, result := call.Args[0].Type, table.HugeInt.Type()
	switch {
	case arg.Kind == table.Boolean:
		return framedOver(table.HugeInt, countIf, table.Boolean)(call)
	case arg.IsFloat():
		return Bound{Args: []table.Type{table.Double.Type()}, Result: table.Double.Type(), Framed: floatTotal(false), Combine: floatTotal(false)}, nil
	case arg.Kind == table.Decimal:
		result = table.DecimalOf(table.MaxDecimalWidth, arg.Scale)
	case !arg.IsInteger() && arg.Kind != table.Null:
		return Bound{}, NoMatch(call)
	}
	return Bound{Args: keptTypes(call), Result: result, Framed: exactTotal(result), Combine: exactTotal(result)}, nil
}

func exactTotal(result table.Type) FramedKernel {
	return func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		sums, err := exactSums(in, in.Args[0])
		return sums.As(result).WithNulls(window.Empty(in)), err
	}
}

// exactSums adds up a column of IntLayout: by prefix sums where no frame can
// overflow 64 bits, and otherwise in 128.
func exactSums(in *window.Input, column *table.Column) (*table.Column, error) {
	huge := table.HugeInt.Type()
	if !column.IsWide() && !in.Distinct {
		least, greatest := order.Extremes(in.Pool, column.Ints(), in.Skip)
		if limit := math.MaxInt64 / int64(in.Rows+1); least >= -limit && greatest <= limit {
			return table.New(huge, window.Sum(in, column.Ints()), nil), nil
		}
	}
	// The carry holds what spills out of 128 bits, so that only a frame's own sum can overflow.
	type wideSum struct {
		total table.Int128
		carry int64
	}
	var overflowed atomic.Bool
	values := column.Wides()
	sums, err := foldTo(in, huge, rowByRow(in, func(row int) wideSum { return wideSum{total: values[row]} }, func(a, b wideSum) wideSum {
		total, fits := a.total.Add(b.total)
		if !fits {
			a.carry += b.total.Hi>>63 | 1
		}
		return wideSum{total, a.carry + b.carry}
	}), func(sum wideSum) (table.Int128, bool) {
		if sum.carry != 0 {
			overflowed.Store(true)
		}
		return sum.total, true
	})
	if overflowed.Load() {
		err = diag.Invalidf(diag.Span{}, "The sum overflows 128 bits.").Hintf("Cast the values to DOUBLE.")
	}
	return sums, err
}

type floatSum struct {
	total float64
	count int64
}

func (a floatSum) merge(b floatSum) floatSum { return floatSum{a.total + b.total, a.count + b.count} }

// floatRows is what the scans of floats read.
type floatRows struct {
	values []float64
	skip   table.Bitmap
}

func (r *floatRows) sumOf(row int) floatSum {
	kept := r.skip.Unless(row)
	return floatSum{math.Float64frombits(math.Float64bits(r.values[row]) & kept), int64(kept & 1)}
}

func (r *floatRows) scanSums(sums []floatSum, sum floatSum, row, step int) {
	for i := range sums {
		sum = sum.merge(r.sumOf(row))
		sums[i], row = sum, row+step
	}
}

func (r *floatRows) dealSums(sums []floatSum, first int, numbers []int32) {
	for i, number := range numbers {
		sums[number] = sums[number].merge(r.sumOf(first + i))
	}
}

func floatTotal(mean bool) FramedKernel {
	return func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		rows := &floatRows{in.Args[0].Floats(), in.Skip}
		return foldTo(in, table.Double.Type(), window.Monoid[floatSum]{Scan: rows.scanSums, Deal: rows.dealSums, Merge: floatSum.merge}, func(sum floatSum) (float64, bool) {
			if mean {
				sum.total /= float64(sum.count)
			}
			return sum.total, sum.count > 0
		})
	}
}

func productOf(in *window.Input) (*table.Column, error) {
	type product struct {
		value   float64
		started bool
	}
	in = in.SkippingNulls()
	values := in.Args[0].Floats()
	return foldTo(in, table.Double.Type(), rowByRow(in, func(row int) product { return product{values[row], true} }, func(a, b product) product {
		switch {
		case !a.started:
			return b
		case !b.started:
			return a
		}
		return product{a.value * b.value, true}
	}), func(p product) (float64, bool) { return p.value, p.started })
}

func bindAvg(call Call) (Bound, error) {
	if len(call.Args) != 1 {
		return Bound{}, NoMatch(call)
	}
	switch arg := call.Args[0].Type; {
	case arg.IsExact():
		return Bound{Args: keptTypes(call), Result: table.Double.Type(), Framed: exactMean}, nil
	case arg.Kind == table.Date:
		return framedOver(table.Timestamp, temporalMean, table.Timestamp)(call)
	case arg.IsTemporal():
		return framedOver(arg.Kind, temporalMean, arg.Kind)(call)
	case arg.Kind == table.Interval:
		return framedOver(table.Interval, intervalMean, table.Interval)(call)
	case arg.IsFloat() || arg.Kind == table.Null:
		return framedOver(table.Double, floatTotal(true), table.Double)(call)
	}
	return Bound{}, NoMatch(call)
}

// meanOf gives divide the count of each frame that has values, and its sum of each column.
func meanOf[R table.Scalar](in *window.Input, result table.Type, divide func(sums []*table.Column, counts []int64) func(frame int) R, columns ...*table.Column) (*table.Column, error) {
	in = in.SkippingNulls()
	counts, err := window.Count(in)
	sums := make([]*table.Column, len(columns))
	for i := 0; i < len(columns) && err == nil; i++ {
		sums[i], err = exactSums(in, columns[i])
	}
	if err != nil {
		return nil, err
	}
	mean := divide(sums, counts)
	values, nulls := window.Each(in, func(frame int) (value R, ok bool) {
		if counts[frame] == 0 {
			return value, false
		}
		return mean(frame), true
	})
	return table.New(result, values, nulls), nil
}

func exactMean(in *window.Input) (*table.Column, error) {
	unit := table.Pow10(in.Args[0].Type().Scale).Float64()
	return meanOf(in, table.Double.Type(), func(sums []*table.Column, counts []int64) func(int) float64 {
		if sums[0].IsWide() {
			wide := sums[0].Wides()
			return func(i int) float64 { return wide[i].Float64() / (float64(counts[i]) * unit) }
		}
		narrow := sums[0].Ints()
		return func(i int) float64 { return float64(narrow[i]) / (float64(counts[i]) * unit) }
	}, in.Args[0])
}

func temporalMean(in *window.Input) (*table.Column, error) {
	return meanOf(in, in.Args[0].Type(), func(sums []*table.Column, counts []int64) func(int) int64 {
		wide := sums[0].Wides()
		return func(i int) int64 {
			quotient, remainder := wide[i].QuoRem(table.Wide(counts[i]))
			if int64(remainder.Lo) > counts[i]/2 {
				return int64(quotient.Lo) + 1
			}
			return int64(quotient.Lo)
		}
	}, in.Args[0])
}

// intervalMean divides each part, and carries what is left over into the next smaller one.
// The microseconds left over are added undivided, as DuckDB adds them; see docs/duckdb-defects.md.
func intervalMean(in *window.Input) (*table.Column, error) {
	months, days, micros := make([]int64, in.Rows), make([]int64, in.Rows), make([]int64, in.Rows)
	for row, value := range in.Args[0].Intervals() {
		months[row], days[row], micros[row] = int64(value.Months), int64(value.Days), value.Micros
	}
	part := func(values []int64) *table.Column { return table.New(table.BigInt.Type(), values, nil) }
	return meanOf(in, table.Interval.Type(), func(sums []*table.Column, counts []int64) func(int) table.Duration {
		months, days, micros := sums[0].Ints(), sums[1].Ints(), sums[2].Wides()
		return func(i int) table.Duration {
			count := counts[i]
			spareDays := months[i] % count * 30
			meanMicros, leftOver := micros[i].QuoRem(table.Wide(count))
			spareMicros, _ := table.Wide(days[i]%count + spareDays%count).Mul(table.Wide(table.MicrosPerDay))
			spareMicros, _ = spareMicros.QuoRem(table.Wide(count))
			return table.Duration{
				Months: int32(months[i] / count),
				Days:   int32(days[i]/count + spareDays/count),
				Micros: int64(meanMicros.Lo + spareMicros.Lo + leftOver.Lo),
			}
		}
	}, part(months), part(days), part(micros))
}
