package fn

import (
	"math"
	"math/big"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// ofDouble is the signature of a function from one DOUBLE to another.
func ofDouble(f func(float64) float64) signatures {
	return takes(kDouble).keepsType(pure1(func(x float64) float64 { return signedNaN(f(x), x, x) }))
}

func ofDoubles(f func(a, b float64) float64) signatures {
	return takes(kDouble, kDouble).keepsType(pure2(func(a, b float64) float64 { return signedNaN(f(a, b), a, b) }))
}

func mathFuncs() []*Func {
	simple := func(name, doc string, f func(float64) float64) *Func {
		return define(name, name+"(x)", doc, name+"(0.5)", ofDouble(f))
	}
	// These give a NaN with no sign in C's maths library.
	unsignedNaN := func(name, doc string, f func(float64) float64) *Func {
		return define(name, name+"(x)", doc, name+"(0.5)", takes(kDouble).keepsType(pure1(f)))
	}
	return []*Func{
		define("abs", "abs(x)", "x without its sign.", "abs(-4.5)", unaryOn(exactKinds, absExact), unaryOn(floatKinds, pure1(math.Abs))),
		define("sign", "sign(x)", "-1, 0 or 1 as x is negative, zero or positive.", "sign(-4.5)",
			takes(kDouble).gives(table.TinyInt, pure1(func(x float64) int64 { return oneIf(x > 0) - oneIf(x < 0) }))),
		define("pow, power", "pow(x, y)", "x to the power y.", "pow(2, 10)", ofDoubles(power)),
		simple("sqrt", "The square root.", math.Sqrt),
		simple("cbrt", "The cube root.", math.Cbrt),
		simple("exp", "e to the power x.", math.Exp),
		simple("ln", "The natural logarithm.", math.Log),
		define("log", "log([base,] x)", "The logarithm to a base, which is 10 unless given.", "log(1000), log(2, 8)",
			takes(kDouble).keepsType(pure1(commonLog)),
			takes(kDouble, kDouble).keepsType(pure2(func(base, x float64) float64 { return commonLog(x) / commonLog(base) }))),
		unsignedNaN("log10", "The logarithm to base 10.", commonLog),
		simple("log2", "The logarithm to base 2.", math.Log2),
		define("fdiv", "fdiv(x, y)", "x over y, rounded down.", "fdiv(-7, 2)", ofDoubles(func(x, y float64) float64 { return math.Floor(x / y) })),
		define("fmod", "fmod(x, y)", "The remainder of fdiv. It has the sign of y.", "fmod(-7, 2)",
			ofDoubles(func(x, y float64) float64 { return x - float64(y*math.Floor(x/y)) })),
		define("gcd, greatest_common_divisor", "gcd(a, b)", "The greatest common divisor.", "gcd(12, 18)",
			binaryOn([]table.Kind{kBigInt, table.HugeInt}, exactOp{symbol: "gcd", wide: commonDivisor}.run)),
		define("lcm, least_common_multiple", "lcm(a, b)", "The least common multiple.", "lcm(12, 18)",
			binaryOn([]table.Kind{kBigInt, table.HugeInt}, exactOp{symbol: "lcm", wide: commonMultiple}.run)),
		define("factorial", "factorial(n)", "The product of the numbers from 1 to n.", "factorial(5)", takes(kInt).gives(table.HugeInt, lift1(factorial))),
		define("isnan", "isnan(x)", "Whether x is NaN.", "isnan(0 / 0)", takes(kDouble).gives(kBool, pure1(math.IsNaN))),
		define("isinf", "isinf(x)", "Whether a number, date or timestamp is infinite.", "isinf(1 / 0)",
			finiteness(false, func(x float64) bool { return math.IsInf(x, 0) })),
		define("isfinite", "isfinite(x)", "Whether a number, date or timestamp is neither infinite nor NaN.", "isfinite(1 / 0)",
			finiteness(true, func(x float64) bool { return math.Abs(x) <= math.MaxFloat64 })),
		define("pi", "pi()", "The number π.", "pi()", takes().gives(kDouble, always(table.Value(kDouble.Type(), math.Pi)))),
		simple("degrees", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) }),
		simple("radians", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) }),
		simple("sin", "The sine of an angle in radians.", math.Sin),
		simple("cos", "The cosine of an angle in radians.", math.Cos),
		simple("tan", "The tangent of an angle in radians.", math.Tan),
		simple("cot", "The cotangent of an angle in radians.", func(x float64) float64 { return 1 / math.Tan(x) }),
		unsignedNaN("asin", "The inverse sine.", math.Asin),
		unsignedNaN("acos", "The inverse cosine.", math.Acos),
		simple("atan", "The inverse tangent.", math.Atan),
		define("atan2", "atan2(y, x)", "The angle of the point (x, y).", "atan2(1, 1)", ofDoubles(math.Atan2)),
		simple("sinh", "The hyperbolic sine.", math.Sinh),
		simple("cosh", "The hyperbolic cosine.", math.Cosh),
		simple("tanh", "The hyperbolic tangent.", math.Tanh),
		simple("asinh", "The inverse hyperbolic sine.", math.Asinh),
		define("even", "even(x)", "Rounds away from zero to an even number.", "even(2.1)",
			takes(kDouble).keepsType(pure1(awayToEven))),
	}
}

// awayToEven treats NaN as DuckDB does, as a negative number.
func awayToEven(x float64) float64 {
	if x >= 0 {
		return 2 * math.Ceil(x/2)
	}
	return math.Copysign(2*math.Ceil(-x/2), -1)
}

// always is the body that gives one value.
func always(value *table.Column) body {
	return func(in batch) (*table.Column, error) { return value.Repeat(0, in.rows), nil }
}

// commonLog is exact on powers of ten, where math.Log10(1000) falls short of 3.
func commonLog(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); x > 0 && math.Abs(whole) < 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func absExact(in batch) (*table.Column, error) {
	if values := in.args[0]; !values.IsWide() {
		if _, greatest := boundsOf(in.result).narrow(); allWithin(values.Ints(), -greatest, greatest) {
			return pure1(func(v int64) int64 { return max(v, -v) })(in)
		}
	}
	return checkedExact(in, func(v table.Int128, _ int) (table.Int128, bool) { return magnitude(v), magnitude(v).Hi >= 0 })
}

// checkedExact maps the first argument's stored values, and fails if the result's type cannot hold one.
func checkedExact(in batch, f func(v table.Int128, row int) (table.Int128, bool)) (*table.Column, error) {
	values, bounds := in.args[0].Wides(), boundsOf(in.result)
	return eachRow(in, func(i int) (table.Int128, error) {
		v, fits := f(values[i], i)
		if !fits || !bounds.holds(v) {
			return v, outOfRange(in.result)
		}
		return v, nil
	})
}

func commonDivisor(a, b table.Int128) (table.Int128, bool) {
	for signOf(b) != 0 {
		_, remainder := quoRem(a, b)
		a, b = b, remainder
	}
	return magnitude(a), magnitude(a).Hi >= 0
}

func commonMultiple(a, b table.Int128) (table.Int128, bool) {
	divisor, _ := commonDivisor(a, b)
	if signOf(divisor) == 0 {
		return divisor, true
	}
	a, _ = quoRem(a, divisor)
	product, fits := a.Mul(b)
	return magnitude(product), fits && magnitude(product).Hi >= 0
}

func factorial(n int64) (table.Int128, error) {
	const greatest = 33 // whose factorial a HUGEINT holds
	if n < 0 || n > greatest {
		return table.Int128{}, invalid("factorial needs a number from 0 to %d, not %d.", greatest, n)
	}
	product, _ := table.WideFromBig(new(big.Int).MulRange(1, n))
	return product, nil
}

func finiteness(finite bool, ofFloat func(float64) bool) signatures {
	return slices.Concat(
		takes(kDouble).gives(kBool, pure1(ofFloat)),
		takes(kDate).gives(kBool, pure1(func(days int64) bool { return finiteDate(days) == finite })),
		takes(kStampTZ).gives(kBool, pure1(func(stamp int64) bool { return finiteStamp(stamp) == finite })),
	)
}

func roundingFuncs() []*Func {
	return []*Func{
		define("round", "round(x [, places])", "Rounds to some decimal places, none unless given. Halves go away from zero; negative places round to tens and beyond.",
			"round(2.5), round(1234.567, -2)", rounding{math.Round, halfAway}.toPlaces(signedKinds)),
		define("round_even, roundbankers", "round_even(x, places)", "Like round, but halves go to the even digit.", "round_even(2.5, 0)",
			rounding{math.RoundToEven, halfEven}.toPlaces(signedKinds).needing(2)),
		define("trunc", "trunc(x [, places])", "Drops the digits past some decimal places, none unless given.", "trunc(-2.79, 1)",
			rounding{math.Trunc, towardsZero}.toPlaces(integerKinds)),
		define("floor", "floor(x)", "Rounds down to a whole number.", "floor(-2.5)", rounding{math.Floor, downwards}.toWhole()),
		define("ceil, ceiling", "ceil(x)", "Rounds up to a whole number.", "ceil(2.1)", rounding{math.Ceil, upwards}.toWhole()),
	}
}

// needing makes optional parameters required.
func (s signatures) needing(args int) signatures {
	for i := range s {
		s[i].required = args
	}
	return s
}

// rounding is one way to round, for floats and for exact numbers.
type rounding struct {
	float func(float64) float64
	exact roundingMode
}

func (r rounding) toWhole() signatures {
	return slices.Concat(unaryOn(floatKinds, r.floats), takes(table.Decimal).by(r.decimalRule))
}

func (r rounding) toPlaces(integers []table.Kind) signatures {
	return slices.Concat(
		forKinds(integers, func(k table.Kind) signatures { return takes(k).optionally(kInt).keepsType(r.exacts) }),
		forKinds(floatKinds, func(k table.Kind) signatures { return takes(k).optionally(kInt).keepsType(r.floats) }),
		takes(table.Decimal).optionally(kInt).by(r.decimalRule),
	)
}

func (r rounding) decimalRule(call Call, args []table.Type) (Bound, error) {
	result := table.DecimalOf(args[0].Width, 0)
	if len(args) > 1 {
		if call.Args[1].isNull() {
			return alwaysNull(call), nil
		}
		places, err := constantArg[int64](call, 1, kInt, "number of places, for a DECIMAL,")
		if err != nil {
			return Bound{}, err
		}
		result.Scale = min(max(int(places), 0), args[0].Scale)
		if carries := r.exact(false, true, 1); carries && args[0].Scale == 0 && places < 0 && int(-places) <= result.Width {
			result = cappedDecimal(result.Width+1, 0)
		}
	}
	return body(r.exacts).bound(result, args...), nil
}

func (r rounding) exacts(in batch) (*table.Column, error) {
	scale := in.args[0].Type().Scale
	if len(in.args) == 1 && scale == 0 {
		return firstArg(in)
	}
	if last := in.args[len(in.args)-1]; len(in.args) == 1 || last.IsConst() && last.Ints()[0] >= 0 {
		if rounded := withoutDigits(in, scale-in.result.Scale, r.exact); rounded != nil {
			return rounded, nil
		}
	}
	return checkedExact(in, func(v table.Int128, row int) (table.Int128, bool) {
		places := 0
		if len(in.args) > 1 {
			places = int(in.args[1].Ints()[row])
		}
		switch dropped := scale - places; {
		case dropped <= 0:
			return v, true
		case dropped > table.MaxDecimalWidth:
			return table.Int128{}, true
		default:
			return divideRounding(v, table.Pow10(dropped), r.exact).Mul(table.Pow10(max(-places, 0)))
		}
	})
}

func (r rounding) floats(in batch) (*table.Column, error) {
	if len(in.args) == 1 {
		return pure1(r.float)(in)
	}
	out, places := make([]float64, in.rows), in.args[1].Ints()
	for i, x := range in.args[0].Floats() {
		unit := math.Pow10(int(max(places[i], -places[i])))
		var rounded float64
		fallback := x
		if places[i] >= 0 {
			rounded = r.float(x*unit) / unit
		} else if rounded = r.float(x/unit) * unit; math.Abs(x) <= math.MaxFloat64 {
			fallback = 0
		}
		if out[i] = rounded; !(math.Abs(rounded) <= math.MaxFloat64) {
			out[i] = fallback
		} else if in.result.Kind == table.Float {
			out[i] = float64(float32(rounded))
		}
	}
	return table.New(in.result, out, in.nulls()), nil
}
