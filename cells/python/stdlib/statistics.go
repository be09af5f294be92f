package stdlib

import (
	"math/big"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var statisticsError = py.NewExceptionType("statistics", "StatisticsError", py.ValueError)

func sample(in *py.Interp, data py.Value, least int, complaint string) []py.Value {
	items := in.Collect(data)
	if len(items) < least {
		py.Raise(statisticsError, "%s", complaint)
	}
	return items
}

// moments are the exact sums of some numbers and of their squares.
type moments struct {
	n, sum, squares *big.Rat
	class           *py.Type // the widest among the numbers
}

func momentsOf(in *py.Interp, items []py.Value) moments {
	m := moments{big.NewRat(int64(len(items)), 1), new(big.Rat), new(big.Rat), py.IntType}
	in.Spend(10 * len(items))
	for _, v := range items {
		if !isExact(v) && !isPlainNumber(v) {
			py.Raise(py.TypeError, "can't convert type '%s' to numerator/denominator", py.TypeOf(v).Name)
		}
		if f, ok := v.(float64); ok && !finite(f) {
			py.Refuse("Statistics of NaN or infinity")
		}
		if t := py.TypeOf(v); !t.Is(py.IntType) {
			if m.class != py.IntType && m.class != t {
				py.Raise(py.TypeError, "don't know how to coerce %s and %s", m.class.Name, t.Name)
			}
			m.class = t
		}
		x := ratio(v)
		m.sum.Add(m.sum, x)
		m.squares.Add(m.squares, x.Mul(x, x))
	}
	return m
}

func (m moments) value(in *py.Interp, r *big.Rat) py.Value {
	top, bottom := py.Big(r.Num()), py.Big(r.Denom())
	if m.class == py.IntType && r.IsInt() {
		return top
	} else if m.class == DecimalType {
		top = toDecimal(top)
	}
	return in.Binary("/", top, bottom)
}

// spread declares a variance or its root, which gives up lost degrees of freedom.
func spread(name string, lost int, root bool) py.Value {
	return py.Def(name+"(data, centre=None)", func(in *py.Interp, a []py.Value) py.Value {
		items := sample(in, a[0], lost+1, name+" requires at least "+pick(lost == 0, "one data point", "two data points"))
		m := momentsOf(in, items)
		if a[1] != nil || root && m.class == DecimalType {
			py.Refuse("statistics.%s of Decimals or about a given mean", name)
		}
		r := new(big.Rat).Mul(m.sum, m.sum)
		r.Quo(r.Sub(m.squares, r.Quo(r, m.n)), big.NewRat(int64(len(items)-lost), 1))
		if !root {
			return m.value(in, r)
		}
		wide := new(big.Float).SetPrec(256).SetRat(r)
		f, _ := wide.Sqrt(wide).Float64()
		return f
	})
}

func middle(name string, choose func(in *py.Interp, low, high py.Value) py.Value) py.Value {
	return py.Def(name+"(data)", func(in *py.Interp, a []py.Value) py.Value {
		items := sample(in, py.Tuple(in.Sorted(a[0], nil, false)), 1, "no median for empty data")
		if n := len(items); n%2 == 0 {
			return choose(in, items[n/2-1], items[n/2])
		}
		return items[len(items)/2]
	})
}

func quantiles(in *py.Interp, a []py.Value) py.Value {
	n, cuts := py.ToInt(a[1]), &py.List{}
	if n < 1 {
		py.Raise(statisticsError, "n must be at least 1")
	}
	items := sample(in, py.Tuple(in.Sorted(a[0], nil, false)), 2, "must have at least two data points")
	forbid(a[2] != "exclusive" && a[2] != "inclusive", "Unknown method: %s", in.Repr(a[2]))
	in.SpendItems(n)
	for i := 1; i < n; i++ {
		position := pick(a[2] == "inclusive", i*(len(items)-1)+n, i*(len(items)+1))
		j := min(max(position/n, 1), len(items)-1)
		weight := position - j*n
		cuts.Items = append(cuts.Items, in.Binary("/", in.Binary("+", in.Binary("*", items[j-1], n-weight), in.Binary("*", items[j], weight)), n))
	}
	return cuts
}

var statisticsModule = py.NewModule("statistics", nil, statisticsError,
	py.Def("mean(data)", func(in *py.Interp, a []py.Value) py.Value {
		m := momentsOf(in, sample(in, a[0], 1, "mean requires at least one data point"))
		return m.value(in, m.sum.Quo(m.sum, m.n))
	}),
	py.Def("fmean(data)", func(in *py.Interp, a []py.Value) py.Value {
		items := sample(in, a[0], 1, "fmean requires at least one data point")
		return fsum(floats(in, py.Tuple(items))) / float64(len(items))
	}),
	spread("variance", 1, false), spread("pvariance", 0, false), spread("stdev", 1, true), spread("pstdev", 0, true),
	middle("median", func(in *py.Interp, low, high py.Value) py.Value { return in.Binary("/", in.Binary("+", low, high), 2) }),
	middle("median_low", func(_ *py.Interp, low, _ py.Value) py.Value { return low }),
	middle("median_high", func(_ *py.Interp, _, high py.Value) py.Value { return high }),
	py.Def("mode(data)", func(in *py.Interp, a []py.Value) py.Value {
		counts := in.Call(counterType, py.Tuple(sample(in, a[0], 1, "no mode for empty data")))
		return in.Item(mostCommon(in, counts)[0], 0)
	}),
	py.Def("quantiles(data, *, n=4, method='exclusive')", quantiles),
)
