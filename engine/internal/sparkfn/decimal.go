package sparkfn

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	leastScale   = 6  // what Spark keeps of a fraction when a result has too many digits
	narrowDigits = 18 // past these, DuckDB does not widen a decimal unasked
)

// fitted cuts a decimal type down to 38 digits, at the cost of its fraction.
func fitted(width, scale int) spark.Type {
	if width <= table.MaxDecimalWidth {
		return spark.Decimal(width, scale)
	}
	return spark.Decimal(table.MaxDecimalWidth, max(table.MaxDecimalWidth-(width-scale), min(scale, leastScale)))
}

// decimalOf is the type that an operand has beside a decimal: a whole number that is written out has only its own digits.
func decimalOf(v Value) spark.Type {
	if v.literal && v.Type.IsIntegral() && v.Type.Kind != table.TinyInt {
		return spark.Decimal(len(strings.TrimPrefix(v.Name, "-")), 0)
	}
	return asDecimal(v.Type)
}

// decimalOperation binds +, -, *, / or % on two exact numbers, of which one is a decimal.
func (c *Call) decimalOperation(op string, left, right Value) Value {
	a, b := decimalOf(left), decimalOf(right)
	scale := max(a.Scale, b.Scale)
	width := max(a.Width-a.Scale, b.Width-b.Scale) + scale + 1
	switch op {
	case "*":
		width, scale = a.Width+b.Width+1, a.Scale+b.Scale
	case "/":
		scale = max(leastScale, a.Scale+b.Width+1)
		width = a.Width - a.Scale + b.Scale + scale
	case "%":
		width = min(a.Width-a.Scale, b.Width-b.Scale) + scale
	}
	result := fitted(width, scale).OrNull(anyNullable(left, right) || c.Legacy)
	if op != "/" && width <= table.MaxDecimalWidth {
		if width > narrowDigits && left.Expr.Type.Width <= narrowDigits && right.Expr.Type.Width <= narrowDigits {
			left = c.sql(spark.Decimal(table.MaxDecimalWidth, a.Scale), "#1", left)
		}
		return c.sql(result, "#1 "+op+" #2", left, right)
	}
	duck := "CAST(#1 " + op + " #2 AS " + typeSQL(result.Storage()) + ")"
	switch {
	case op != "/" && scale <= table.MaxDecimalWidth:
		duck = strings.Replace(duck, "#1", fmt.Sprintf("CAST(#1 AS DECIMAL(38,%d))", a.Scale), 1)
	case op == "/" && result.Scale <= leastScale: // DuckDB divides as doubles, which have the digits for this
	case op == "/" && max(a.Scale, b.Scale) <= leastScale:
		// One digit more than is wanted, which the cast rounds away.
		duck = fmt.Sprintf("CAST((#1 * %s::HUGEINT)::HUGEINT // (#2 * %s::HUGEINT)::HUGEINT * 0.%s1 AS %s)",
			powerOfTen(result.Scale+1+b.Scale), powerOfTen(b.Scale), strings.Repeat("0", result.Scale), typeSQL(result.Storage()))
	default:
		duck = "!decimal arithmetic with this many digits"
	}
	return c.kernel(result, "decimal "+op, exactOperation(op, result), duck, left, right)
}

func overflow(t spark.Type) *diag.Error {
	if t.Kind == table.Decimal {
		return spark.Arithmetic.Errorf("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "A value cannot be represented as Decimal(%d, %d).", t.Width, t.Scale)
	}
	return diag.Invalidf(diag.Span{}, "The result is out of range for %s.", t).Coded("overflow")
}

// exactOperation computes on exact numbers without limit, and then rounds to a type. A zero divisor gives NULL.
func exactOperation(op string, result spark.Type) fn.Kernel {
	return func(rows int, args []*table.Column) (*table.Column, error) {
		as, bs, limit := args[0].Wides(), args[1].Wides(), powerOfTen(result.Width)
		aUnit, bUnit, unit := powerOfTen(args[0].Type().Scale), powerOfTen(args[1].Type().Scale), powerOfTen(result.Scale)
		both := new(big.Int).Mul(aUnit, bUnit)
		return eachRow(result, func(_ []*table.Column, row int) (table.Int128, bool, error) {
			a, b, divisor := as[row].Big(), bs[row].Big(), both
			if op != "*" {
				a.Mul(a, bUnit)
				b.Mul(b, aUnit)
			}
			switch {
			case op == "+":
				a.Add(a, b)
			case op == "-":
				a.Sub(a, b)
			case op == "*":
				a.Mul(a, b)
			case b.Sign() == 0:
				return table.Int128{}, false, nil
			case op == "%":
				a.Rem(a, b)
			default:
				divisor = b
			}
			value := halfUp(a.Mul(a, unit), divisor)
			if value.CmpAbs(limit) >= 0 {
				return table.Int128{}, false, overflow(result)
			}
			wide, _ := table.WideFromBig(value)
			return wide, true, nil
		})(rows, args)
	}
}
