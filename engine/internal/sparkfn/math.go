package sparkfn

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/table"
)

func mathRules() []Rule {
	maybe := double.OrNull(true)
	return []Rule{
		{Names: "abs", Params: "amount", Build: func(c *Call) Value {
			if v := c.Args[0]; v.Type.Kind == table.Interval {
				return c.intervalOf(c.sql(long, "abs(#1)", c.lengthOf(v)), v.Type)
			}
			return c.strict(c.Args[0].Type, "abs(#1)")
		}},
		{Names: "negative", Params: "any", Build: func(c *Call) Value { return c.as("-").Operator().named("") }},
		{Names: "positive", Params: "any", Build: func(c *Call) Value { return c.as("+").Operator() }},
		{Names: "mod", Params: "any, any", Build: func(c *Call) Value { return c.as("%").Operator().named("") }},
		{Names: "div", Params: "any, any", Build: func(c *Call) Value { return c.as("DIV").Operator() }},
		{Names: "pmod", Params: "any, any", Build: func(c *Call) Value {
			rest := c.as("%").Operator()
			again := c.arithmetic("%", c.arithmetic("+", rest, c.Args[1]), c.Args[1])
			return c.sql(rest.Type, "CASE WHEN #1 < 0 THEN #2 ELSE #1 END", rest, again)
		}},
		{Names: "try_divide", Params: "any, any", Build: tried("/")},
		{Names: "try_mod", Params: "any, any", Build: tried("%")},
		{Names: "try_add", Params: "any, any", Build: tried("+")},
		{Names: "try_subtract", Params: "any, any", Build: tried("-")},
		{Names: "try_multiply", Params: "any, any", Build: tried("*")},
		simple("sign, SIGNUM", "double", maybe, "CASE WHEN #1 = 0 OR isnan(#1) THEN #1 ELSE sign(#1) END"),
		simple("SQRT", "double", maybe, "sqrt(#1)"),
		simple("PI", "", double, "pi()"),
		simple("E", "", double, "2.718281828459045e0"),
		simple("factorial", "int", long.OrNull(true), "CASE WHEN #1 BETWEEN 0 AND 20 THEN factorial(#1) END"),
		{Names: "isnan", Params: "double", Build: func(c *Call) Value { return c.sql(boolean, "coalesce(isnan(#1), false)", c.Args...) }},
		{Names: "nanvl", Params: "numeric, numeric", Build: func(c *Call) Value {
			if c.Args[0].Type.Kind != table.Float || c.Args[1].Type.Kind != table.Float {
				c.Args[0], c.Args[1] = c.As(c.Args[0], double), c.As(c.Args[1], double)
			}
			return c.strict(c.Args[0].Type, "CASE WHEN isnan(#1) THEN #2 ELSE #1 END")
		}},
		simple("width_bucket", "double, double, double, long", long.OrNull(true), "CASE WHEN #4 <= 0 OR #2 = #3 OR isnan(#1) OR NOT isfinite(#3 - #2) THEN NULL"+
			" WHEN (#1 - #2) / (#3 - #2) < 0 THEN 0 WHEN (#1 - #2) / (#3 - #2) >= 1 THEN #4 + 1 ELSE floor(#4 * (#1 - #2) / (#3 - #2)) + 1 END"),
		real1("EXP", "exp(#1)", exp),
		real1("EXPM1", "exp(#1) - 1", math.Expm1),
		real1("CBRT", "cbrt(#1)", cbrt),
		real1("rint", "round_even(#1, 0)", math.RoundToEven),
		real1("DEGREES", "degrees(#1)", func(x float64) float64 { return x * (180 / math.Pi) }),
		real1("RADIANS", "radians(#1)", func(x float64) float64 { return x * (math.Pi / 180) }),
		real1("SIN", "sin(#1)", sin), real1("COS", "cos(#1)", cos), real1("TAN", "tan(#1)", tan),
		real1("COT", "1 / tan(#1)", func(x float64) float64 { return 1 / tan(x) }),
		real1("SEC", "1 / cos(#1)", func(x float64) float64 { return 1 / cos(x) }),
		real1("CSC", "1 / sin(#1)", func(x float64) float64 { return 1 / sin(x) }),
		real1("ASIN", "asin(#1)", asin), real1("ACOS", "acos(#1)", acos), real1("ATAN", "atan(#1)", atan),
		real1("SINH", "sinh(#1)", sinh), real1("COSH", "cosh(#1)", cosh), real1("TANH", "tanh(#1)", tanh),
		real2("pow, POWER", "pow(#1, #2)", pow),
		real2("ATAN2", "atan2(#1 + 0, #2 + 0)", atan2),
		real2("HYPOT", "sqrt(#1 * #1 + #2 * #2)", hypot),
		logarithm("ln", "CASE WHEN #1 > 0 THEN ln(#1) END", 0, log),
		logarithm("LOG10", "CASE WHEN #1 > 0 THEN log10(#1) END", 0, log10),
		logarithm("LOG2", "CASE WHEN #1 > 0 THEN log2(#1) END", 0, func(x float64) float64 { return log(x) / math.Ln2 }),
		logarithm("LOG1P", "CASE WHEN #1 > -1 THEN ln(1 + #1) END", -1, math.Log1p),
		{Names: "LOG", Params: "double, double?", Build: func(c *Call) Value {
			if len(c.Args) == 1 {
				return c.call("ln", c.Args...).named("LOG(E(), %s)", c.Args[0].Name)
			}
			return c.sql(maybe, "#1 / #2", c.call("ln", c.Args[1]), c.call("ln", c.Args[0]))
		}},
		{Names: "shiftleft, shiftright", Params: "integral, int", Build: shiftBits},
	}
}

// real1 defines a function of a double that the native engine computes as Java does, to the last bit.
func real1(names, duck string, f func(float64) float64) Rule {
	return computed(names, "double", double.OrNull(true), duck, func(args []*table.Column, row int) (float64, bool, error) {
		return f(args[0].Floats()[row]), true, nil
	})
}

func real2(names, duck string, f func(a, b float64) float64) Rule {
	return computed(names, "double, double", double, duck, func(args []*table.Column, row int) (float64, bool, error) {
		return f(args[0].Floats()[row], args[1].Floats()[row]), true, nil
	})
}

// logarithm is real1 for a function that is NULL at a limit and below it.
func logarithm(names, duck string, limit float64, f func(float64) float64) Rule {
	return computed(names, "double", double.OrNull(true), duck, func(args []*table.Column, row int) (float64, bool, error) {
		x := args[0].Floats()[row]
		return f(x), x > limit || math.IsNaN(x), nil
	})
}

// tried builds an operator that gives NULL in place of an overflow or a division by zero.
func tried(op string) func(*Call) Value {
	return func(c *Call) Value {
		a, b := c.Args[0], c.Args[1]
		if common, _ := widerType(a.Type, b.Type, c.Legacy); a.Type.Kind == table.Varchar || b.Type.Kind == table.Varchar {
			a, b = c.As(a, common), c.As(b, common)
		}
		v := c.lenient().arithmetic(op, a, b).named("")
		if v.Type.Nullable = true; v.Type.IsIntegral() && op != "%" {
			return c.sql(v.Type, "TRY_CAST(#1::HUGEINT "+op+" #2 AS "+typeSQL(v.Type.Storage())+")", a, b)
		}
		return v
	}
}

func shiftBits(c *Call) Value {
	result, mask, left := integer, int64(31), c.Name == "shiftleft"
	if c.Args[0].Type.Kind == table.BigInt {
		result, mask = long, 63
	}
	return c.kernel(result.OrNull(anyNullable(c.Args...)), c.Name, eachRow(result, func(args []*table.Column, row int) (int64, bool, error) {
		value, by := args[0].Ints()[row], args[1].Ints()[row]&mask
		if !left {
			return value >> by, true, nil
		}
		unused := 63 - mask
		return value << by << unused >> unused, true, nil
	}), "!Java's shifts, which wrap around", c.Args...)
}
