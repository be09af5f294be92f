package stdlib

import (
	"math"
	"math/big"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/internal/precise"
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// judged raises what C's errno would have CPython raise for a result.
func judged(result, x, y float64) float64 {
	forbid(math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) || math.IsInf(result, 0) && x == 0, "math domain error")
	if math.IsInf(result, 0) && finite(x) && finite(y) {
		py.Raise(py.OverflowError, "math range error")
	}
	return result
}

func unary(name string, f func(float64) float64) py.Value {
	return py.Def(name+"(x, /)", func(_ *py.Interp, a []py.Value) py.Value { return applied(f, a[0]) })
}

func applied(f func(float64) float64, v py.Value) float64 {
	x := py.ToFloat(v)
	return judged(f(x), x, 0)
}

func binary(name string, f func(x, y float64) float64) py.Value {
	return py.Def(name+"(x, y, /)", func(_ *py.Interp, a []py.Value) py.Value {
		x, y := py.ToFloat(a[0]), py.ToFloat(a[1])
		return judged(f(x, y), x, y)
	})
}

func predicate(name string, f func(float64) bool) py.Value {
	return py.Def(name+"(x, /)", func(_ *py.Interp, a []py.Value) py.Value { return f(py.ToFloat(a[0])) })
}

func whole(name string) py.Value {
	return py.Def(name+"(x, /)", func(_ *py.Interp, a []py.Value) py.Value { return py.Whole(a[0], name) })
}

func floats(in *py.Interp, iterable py.Value) (xs []float64) {
	for _, v := range in.Collect(iterable) {
		xs = append(xs, py.ToFloat(v))
	}
	return xs
}

func fsum(xs []float64) float64 {
	const wholeRange = 2200 // bits enough to add any floats exactly
	total, special := new(big.Float).SetPrec(wholeRange), 0.0
	for _, x := range xs {
		if finite(x) {
			total.Add(total, big.NewFloat(x))
		} else {
			special += x
		}
	}
	f, _ := total.Float64()
	return f + special
}

// falling gives n * (n-1) * … with k factors.
func falling(in *py.Interp, n, k py.Value) py.Value {
	forbid(py.ToBig(n).Sign() < 0, "n must be a non-negative integer")
	forbid(py.ToInt(k) < 0, "k must be a non-negative integer")
	var product py.Value = 1
	for i := 0; i < py.ToInt(k) && product != 0; i++ {
		product = in.Binary("*", product, in.Binary("-", n, i))
	}
	return product
}

func gcd(a, b py.Value) py.Value { return py.Big(new(big.Int).GCD(nil, nil, py.ToBig(a), py.ToBig(b))) }

func fold(in *py.Interp, iterable, total py.Value, f func(a, b py.Value) py.Value) py.Value {
	for v := range in.Each(iterable) {
		total = f(total, v)
	}
	return total
}

var mathModule = py.NewModule("math",
	map[string]py.Value{"pi": math.Pi, "e": math.E, "tau": 2 * math.Pi, "inf": math.Inf(1), "nan": math.NaN()},
	unary("sqrt", math.Sqrt), unary("fabs", math.Abs), unary("exp", precise.Exp), unary("log2", precise.Log2), unary("log10", precise.Log10),
	unary("sin", precise.Sin), unary("cos", precise.Cos), unary("tan", precise.Tan), unary("asin", precise.Asin), unary("acos", precise.Acos),
	unary("atan", func(x float64) float64 { return precise.Atan2(x, 1) }),
	unary("radians", func(x float64) float64 { return x * (math.Pi / 180) }), unary("degrees", func(x float64) float64 { return x * (180 / math.Pi) }),
	binary("pow", precise.Pow), binary("atan2", precise.Atan2), binary("fmod", math.Mod), binary("copysign", math.Copysign),
	predicate("isnan", math.IsNaN), predicate("isfinite", finite), predicate("isinf", func(x float64) bool { return math.IsInf(x, 0) }),
	whole("floor"), whole("ceil"), whole("trunc"),
	py.Def("log(x, base=..., /)", func(in *py.Interp, a []py.Value) py.Value {
		if a[1] == py.Absent {
			return applied(precise.Log, a[0])
		}
		return in.Binary("/", applied(precise.Log, a[0]), applied(precise.Log, a[1]))
	}),
	py.Def("hypot(*coordinates)", func(in *py.Interp, a []py.Value) py.Value { return precise.Hypot(floats(in, a[0])) }),
	py.Def("fsum(seq, /)", func(in *py.Interp, a []py.Value) py.Value { return fsum(floats(in, a[0])) }),
	py.Def("prod(iterable, /, *, start=1)", func(in *py.Interp, a []py.Value) py.Value {
		return fold(in, a[0], a[1], func(x, y py.Value) py.Value { return in.Binary("*", x, y) })
	}),
	py.Def("gcd(*integers)", func(in *py.Interp, a []py.Value) py.Value { return fold(in, a[0], 0, gcd) }),
	py.Def("lcm(*integers)", func(in *py.Interp, a []py.Value) py.Value {
		return fold(in, a[0], 1, func(x, y py.Value) py.Value {
			return in.Unary("abs", in.Binary("//", in.Binary("*", x, y), pick[py.Value](x == 0, 1, gcd(x, y))))
		})
	}),
	py.Def("isqrt(n, /)", func(_ *py.Interp, a []py.Value) py.Value {
		forbid(py.ToBig(a[0]).Sign() < 0, "isqrt() argument must be nonnegative")
		return py.Big(new(big.Int).Sqrt(py.ToBig(a[0])))
	}),
	py.Def("factorial(n, /)", func(in *py.Interp, a []py.Value) py.Value {
		forbid(py.ToInt(a[0]) < 0, "factorial() not defined for negative values")
		return falling(in, a[0], a[0])
	}),
	py.Def("perm(n, k=None, /)", func(in *py.Interp, a []py.Value) py.Value { return falling(in, a[0], pick(a[1] == nil, a[0], a[1])) }),
	py.Def("comb(n, k, /)", func(in *py.Interp, a []py.Value) py.Value {
		return in.Binary("//", falling(in, a[0], a[1]), falling(in, a[1], a[1]))
	}),
	py.Def("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", func(in *py.Interp, a []py.Value) py.Value {
		f := floats(in, py.Tuple(a))
		forbid(f[2] < 0 || f[3] < 0, "tolerances must be non-negative")
		return f[0] == f[1] || finite(f[0]) && finite(f[1]) && math.Abs(f[0]-f[1]) <= max(f[2]*math.Abs(f[0]), f[2]*math.Abs(f[1]), f[3])
	}),
)
