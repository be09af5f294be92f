package sparkfn

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// rounding divides whole numbers. The divisor is positive.
type rounding func(dividend, divisor *big.Int) *big.Int

func halfEven(dividend, divisor *big.Int) *big.Int {
	quotient, remainder := new(big.Int).DivMod(dividend, divisor, new(big.Int))
	if side := remainder.Lsh(remainder, 1).Cmp(divisor); side > 0 || side == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(1))
	}
	return quotient
}

func down(dividend, divisor *big.Int) *big.Int { return new(big.Int).Div(dividend, divisor) }

func up(dividend, divisor *big.Int) *big.Int {
	quotient := down(new(big.Int).Neg(dividend), divisor)
	return quotient.Neg(quotient)
}

func roundingRules() []Rule {
	return []Rule{
		{Names: "round", Params: "numeric, int?0", Build: nearest("round", halfUp)},
		{Names: "bround", Params: "numeric, int?0", Build: nearest("round_even", halfEven)},
		{Names: "CEIL, ceiling", Params: "numeric, int?", Build: towards("ceil", up)},
		{Names: "FLOOR", Params: "numeric, int?", Build: towards("floor", down)},
	}
}

// mostPlaces is more than any double has, before or after its point.
const mostPlaces = 400

// places reads how many digits a call rounds to. It reports false for NULL.
func (c *Call) places() (int, bool) {
	if given := c.setting(1, "scale"); given != nil {
		return int(min(max(given.Ints()[0], -mostPlaces), mostPlaces)), true
	}
	return 0, len(c.Args) == 1
}

func nearest(duck string, round rounding) func(*Call) Value {
	return func(c *Call) Value {
		v := c.Firm(c.Args[0])
		places, ok := c.places()
		result := v.Type.OrNull(true)
		if v.Type.Kind == table.Decimal {
			result = roundedType(v.Type, places)
		}
		switch {
		case !ok:
			return c.null(result)
		case v.Type.IsFloat():
			return c.roundFloat(v, places, duck, round)
		case places >= v.Type.Scale:
			return c.sql(result, "#1", v)
		}
		template := fmt.Sprintf("%s(#1, %d)", duck, places)
		if duck == "round" {
			return c.sql(result, template, v)
		}
		return c.roundExact(v, result, places, round, template)
	}
}

func roundedType(t spark.Type, places int) spark.Type {
	whole, scale := max(t.Width-t.Scale+1, 1-places), max(min(t.Scale, places), 0)
	return spark.Decimal(min(whole+scale, table.MaxDecimalWidth), scale).OrNull(true)
}

func (c *Call) roundExact(v Value, result spark.Type, places int, round rounding, duck string) Value {
	divisor, unit := powerOfTen(v.Type.Scale-places), powerOfTen(result.Scale-places)
	least, most := result.Storage().Bounds()
	return c.kernel(result, fmt.Sprint(c.Name, " ", places), eachRow(result, func(args []*table.Column, row int) (table.Int128, bool, error) {
		value := round(args[0].Slice(row, row+1).Wides()[0].Big(), divisor)
		if value.Mul(value, unit); value.Cmp(least.Big()) < 0 || value.Cmp(most.Big()) > 0 {
			return table.Int128{}, false, overflow(result)
		}
		wide, _ := table.WideFromBig(value)
		return wide, true, nil
	}), "CAST("+duck+" AS "+typeSQL(result.Storage())+")", v)
}

// roundFloat rounds the digits that a double is written with, so 1.005 becomes 1.01 though it lies a hair below.
func (c *Call) roundFloat(v Value, places int, function string, round rounding) Value {
	const duckPlaces = 18
	stored := typeSQL(v.Type.Storage())
	duck := fmt.Sprintf("coalesce(%s(TRY_CAST(#1::VARCHAR AS DECIMAL(38,%d)), %d)::%s, #1)", function, duckPlaces, places, stored)
	switch {
	case places > duckPlaces:
		duck = "!rounding to this many places"
	case places == 0:
		duck = function + "(#1, 0) + 0" // the sum is never -0.0
	case places > 0 && function == "round":
		duck = fmt.Sprintf("coalesce(TRY_CAST(#1::VARCHAR AS DECIMAL(38,%d))::%s, #1)", places, stored)
	}
	if v.Type.Kind == table.Float {
		duck = strings.Replace(duck, "#1::", "#1::DOUBLE::", 1)
	}
	return c.kernel(v.Type.OrNull(true), fmt.Sprint(c.Name, " ", places), eachRow(v.Type, func(args []*table.Column, row int) (float64, bool, error) {
		x := roundDigits(args[0].Floats()[row], places, round)
		if v.Type.Kind == table.Float {
			x = float64(float32(x))
		}
		return x, true, nil
	}), duck, v)
}

func roundDigits(x float64, places int, round rounding) float64 {
	const exactPowers, small, margin = 22, 1e11, 1e-3
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	// Well away from a half, the value and its digits round alike.
	unit := math.Pow10(places)
	if whole := math.Round(x * unit); places >= 0 && places <= exactPowers && math.Abs(whole) < small && math.Abs(x*unit-whole) < 0.5-margin {
		if whole == 0 {
			return 0
		}
		return whole / unit
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprint(scaledDigits(spark.FloatText(x, 64), places, round), "e", -places), 64) // out of range, it is infinite
	return rounded
}

// scaledDigits is a written number times a power of ten, rounded to a whole one.
func scaledDigits(number string, power int, round rounding) *big.Int {
	value, _ := new(big.Rat).SetString(number)
	unit, _ := new(big.Rat).SetString(fmt.Sprint("1e", power))
	value.Mul(value, unit)
	return round(value.Num(), value.Denom())
}

// asDecimals gives the decimal that Spark makes of a float unasked.
var asDecimals = map[table.Kind]spark.Type{table.Float: spark.Decimal(14, 7), table.Double: spark.Decimal(30, 15)}

func towards(duck string, round rounding) func(*Call) Value {
	return func(c *Call) Value {
		v := c.Firm(c.Args[0])
		places, ok := c.places()
		switch {
		case !ok:
			c.unsupported("%s to a scale of NULL", c.Name)
		case len(c.Args) > 1:
		case v.Type.IsIntegral():
			return c.sql(long.OrNull(true), "#1", v)
		case v.Type.IsFloat():
			whole := c.sql(v.Type, duck+"(#1)", v)
			return c.kernel(long.OrNull(true), "saturated", eachRow(long, func(args []*table.Column, row int) (int64, bool, error) {
				return saturated(args[0].Floats()[row]), true, nil
			}), "CAST(#1 AS BIGINT)", whole)
		case v.Type.Scale == 0:
			return c.sql(v.Type.OrNull(true), "#1", v)
		default:
			return c.sql(roundedType(v.Type, 0), duck+"(#1)", v)
		}
		if v = c.As(v, asDecimal(v.Type)); v.Type.IsFloat() {
			v = c.As(v, asDecimals[v.Type.Kind])
		}
		result := roundedType(v.Type, places)
		if places = min(places, v.Type.Scale); places < 0 {
			return c.roundExact(v, result, places, round, fmt.Sprintf("%s(#1 / 1e%d) * 1e%[2]d", duck, -places)).named("%s(%s)", c.Name, names(c.Args))
		}
		return c.roundExact(v, result, places, round, fmt.Sprintf("%s(#1 * %s) / %[2]s", duck, powerOfTen(places))).named("%s(%s)", c.Name, names(c.Args))
	}
}

// saturated converts as Java does: NaN is 0, and what is too large is the largest.
func saturated(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	}
	return int64(max(x, math.MinInt64))
}
