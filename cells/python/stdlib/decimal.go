package stdlib

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// maxDecimalDigits bounds the digits and the exponent of a Decimal.
const maxDecimalDigits = 2000

// Decimal is a decimal.Decimal. D must not change.
type Decimal struct{ D *apd.Decimal }

var (
	decimalException = py.NewExceptionType("decimal", "DecimalException", py.ArithmeticError)
	invalidOperation = py.NewExceptionType("decimal", "InvalidOperation", decimalException)
	divisionByZero   = py.NewExceptionType("decimal", "DivisionByZero", decimalException, py.ZeroDivisionError)

	roundings = map[string]apd.Rounder{
		"ROUND_HALF_EVEN": apd.RoundHalfEven, "ROUND_HALF_UP": apd.RoundHalfUp, "ROUND_HALF_DOWN": apd.RoundHalfDown,
		"ROUND_UP": apd.RoundUp, "ROUND_DOWN": apd.RoundDown, "ROUND_CEILING": apd.RoundCeiling, "ROUND_FLOOR": apd.RoundFloor,
	}
	decimalModule = py.NewModule("decimal", roundingNames(), DecimalType, decimalException, invalidOperation, divisionByZero,
		py.Def("getcontext()", func(in *py.Interp, _ []py.Value) py.Value { return contextOf(in) }))
)

func roundingNames() map[string]py.Value {
	names := map[string]py.Value{}
	for name := range roundings {
		names[name] = name
	}
	return names
}

func signal(class *py.Type, condition string) py.Value {
	panic(&py.Exception{Class: class, Args: py.Tuple{py.NewList([]*py.Type{{Name: condition, Module: "decimal"}})}})
}

type decimalContext struct{ apd.Context }

var contextType = &py.Type{Name: "Context", Module: "decimal", Lacks: "*"}

func contextOf(in *py.Interp) *decimalContext {
	return py.State(in, contextType, func() *decimalContext {
		return &decimalContext{apd.Context{Precision: 28, MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Rounding: apd.RoundHalfEven}}
	})
}

func (*decimalContext) Type() *py.Type { return contextType }

func (c *decimalContext) Attr(_ *py.Interp, name string) (py.Value, bool) {
	v, ok := map[string]py.Value{"prec": int(c.Precision), "rounding": "ROUND_" + strings.ToUpper(string(c.Rounding))}[name]
	return v, ok
}

func (c *decimalContext) SetAttr(_ *py.Interp, name string, v py.Value) {
	switch name {
	case "prec":
		forbid(py.ToInt(v) < 1, "valid range for prec is [1, MAX_PREC]")
		checkDigits(py.ToInt(v))
		c.Precision = uint32(py.ToInt(v))
	case "rounding":
		c.Rounding = c.rounder(v)
	default:
		py.Refuse("Context.%s", name)
	}
}

func (c *decimalContext) rounder(name py.Value) apd.Rounder {
	if name == nil {
		return c.Rounding
	}
	rounder, ok := roundings[py.ToString(name)]
	if !ok {
		py.Refuse("The rounding %s", name)
	}
	return rounder
}

func checkDigits(n int) {
	if n > maxDecimalDigits || n < -maxDecimalDigits {
		py.Exceed("A Decimal may have at most %d digits, and an exponent as large.", maxDecimalDigits)
	}
}

func checked(d *apd.Decimal) Decimal {
	checkDigits(int(d.NumDigits()))
	checkDigits(int(d.Exponent))
	return Decimal{d}
}

var decimalText = regexp.MustCompile(`(?i)^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$`)

func toDecimal(v py.Value) Decimal {
	var text string
	switch v := v.(type) {
	case Decimal:
		return v
	case string:
		text = strings.ReplaceAll(strings.TrimSpace(v), "_", "")
	case float64:
		if text = py.FloatRepr(v); !math.IsNaN(v) && !math.IsInf(v, 0) {
			text = strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 1074, 64), "0"), ".")
		}
	default:
		n, ok := py.AsBig(v)
		if !ok {
			py.Raise(py.TypeError, "conversion from %s to Decimal is not supported", py.TypeName(v))
		}
		text = n.String()
	}
	checkDigits(len(text))
	if word := strings.ToLower(strings.TrimLeft(text, "+-")); word == "nan" || word == "inf" || word == "infinity" {
		py.Refuse("A Decimal that is not finite")
	} else if !decimalText.MatchString(text) {
		signal(invalidOperation, "ConversionSyntax")
	}
	d, _, err := apd.NewFromString(text)
	if err != nil {
		checkDigits(math.MaxInt)
	}
	return checked(d)
}

func decimalMethod(declaration string, body func(in *py.Interp, d Decimal, a []py.Value) py.Value) *py.Builtin {
	return py.Def(declaration, func(in *py.Interp, a []py.Value) py.Value { return body(in, a[0].(Decimal), a[1:]) })
}

// DecimalType is the class Decimal.
var DecimalType = &py.Type{
	Name: "Decimal", Module: "decimal", Native: true, Lacks: "*",
	New: py.Def("Decimal(value=0)", func(_ *py.Interp, a []py.Value) py.Value { return toDecimal(a[0]) }),
	Methods: py.Methods(
		decimalMethod("quantize(self, /, exp, rounding=None)", func(in *py.Interp, d Decimal, a []py.Value) py.Value {
			c := contextOf(in)
			d = d.rescaled(int(toDecimal(a[0]).D.Exponent), c.rounder(a[1]))
			if d.D.NumDigits() > int64(c.Precision) {
				signal(invalidOperation, "InvalidOperation")
			}
			return d
		}),
		decimalMethod("to_integral_value(self, /, rounding=None)", func(in *py.Interp, d Decimal, a []py.Value) py.Value {
			return d.rescaled(max(0, int(d.D.Exponent)), contextOf(in).rounder(a[0]))
		}),
		decimalMethod("normalize(self)", func(in *py.Interp, d Decimal, _ []py.Value) py.Value {
			return contextOf(in).rounded(d.D).trimmed(pick(d.D.IsZero(), 0, math.MaxInt32))
		}),
		decimalMethod("is_zero(self)", func(_ *py.Interp, d Decimal, _ []py.Value) py.Value { return d.D.IsZero() }),
	),
}

func pow10(n int) *apd.BigInt {
	return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
}

// rescaled gives d with another exponent, whatever the precision.
func (d Decimal) rescaled(exponent int, rounder apd.Rounder) Decimal {
	checkDigits(exponent)
	r := &apd.Decimal{Negative: d.D.Negative, Exponent: int32(exponent)}
	drop := exponent - int(d.D.Exponent)
	if drop <= 0 {
		r.Coeff.Mul(&d.D.Coeff, pow10(-drop))
		return checked(r)
	}
	unit, rest := pow10(drop), new(apd.BigInt)
	r.Coeff.QuoRem(&d.D.Coeff, unit, rest)
	if rest.Sign() != 0 && rounder.ShouldAddOne(&r.Coeff, r.Negative, rest.Lsh(rest, 1).Cmp(unit)) {
		r.Coeff.Add(&r.Coeff, apd.NewBigInt(1))
	}
	return Decimal{r}
}

// significant gives d with at most a number of digits.
func (d Decimal) significant(digits int, rounder apd.Rounder) Decimal {
	for spare := int(d.D.NumDigits()) - digits; spare > 0; spare = int(d.D.NumDigits()) - digits {
		d = d.rescaled(int(d.D.Exponent)+spare, rounder)
	}
	return d
}

func (c *decimalContext) rounded(d *apd.Decimal) Decimal {
	return checked(Decimal{d}.significant(int(c.Precision), c.Rounding).D)
}

// trimmed drops trailing zeros, as far as an exponent.
func (d Decimal) trimmed(exponent int) Decimal {
	digits := d.D.Coeff.String()
	if zeros := len(digits) - len(strings.TrimRight(digits, "0")); !d.D.IsZero() {
		exponent = max(min(exponent, int(d.D.Exponent)+zeros), int(d.D.Exponent))
	}
	return d.rescaled(exponent, apd.RoundDown)
}

// Type implements [py.Object].
func (Decimal) Type() *py.Type { return DecimalType }

// Str implements [py.Stringer].
func (d Decimal) Str(*py.Interp) string { return pick(d.D.Negative, "-", "") + d.digits() }

func (d Decimal) digits() string {
	magnitude := new(apd.Decimal).Abs(d.D)
	return magnitude.Text(pick[byte](d.D.Exponent <= 0 && int(d.D.Exponent)+int(d.D.NumDigits()) > -6, 'f', 'E'))
}

// Repr implements [py.Reprer].
func (d Decimal) Repr(in *py.Interp) string { return "Decimal('" + d.Str(in) + "')" }

// Format implements [py.Formatter].
func (d Decimal) Format(in *py.Interp, text string) string {
	spec := in.ParseSpec(text, d)
	switch {
	case spec.Kind == "" && spec.Precision < 0:
		return spec.Number(d.D.Negative, d.digits())
	case spec.Kind == "%":
		d = Decimal{new(apd.Decimal).Set(d.D)}
		d.D.Exponent += 2
	case spec.Kind != "f" && spec.Kind != "F":
		py.Refuse("The format '%s' for a Decimal", text)
	}
	d = d.rescaled(pick(spec.Precision < 0, min(0, int(d.D.Exponent)), -spec.Precision), contextOf(in).Rounding)
	return spec.Number(d.D.Negative, new(apd.Decimal).Abs(d.D).Text('f')+strings.Trim(spec.Kind, "fF"))
}

// Truth implements [py.Truther].
func (d Decimal) Truth(*py.Interp) bool { return !d.D.IsZero() }

// Hash implements [py.Hasher].
func (d Decimal) Hash(*py.Interp) int { return py.HashRat(ratio(d)) }

// Float implements [py.Real].
func (d Decimal) Float() float64 {
	f, _ := d.D.Float64() // out of range is infinite, as in Python
	return f
}

var wholeRounders = map[string]apd.Rounder{"trunc": apd.RoundDown, "floor": apd.RoundFloor, "ceil": apd.RoundCeiling, "round": apd.RoundHalfEven}

// Whole implements [py.Real].
func (d Decimal) Whole(how string) py.Value {
	n := d.rescaled(0, wholeRounders[how]).D.Coeff.MathBigInt()
	return py.Big(pick(d.D.Negative, new(big.Int).Neg(n), n))
}

// Round implements [py.Real].
func (d Decimal) Round(in *py.Interp, digits int) py.Value {
	checkDigits(digits)
	return callMethod(in, d, "quantize", Decimal{apd.New(1, int32(-digits))})
}

func isExact(v py.Value) bool {
	_, ok := v.(Decimal)
	return ok || py.TypeOf(v).Is(py.IntType)
}

// Compare implements [py.Comparer].
func (d Decimal) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	f, isFloat := other.(float64)
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return in.Compare(op, 0, f)
	case isFloat || isExact(other):
		return py.Ordered(op, d.D.Cmp(toDecimal(other).D))
	}
	return py.NotImplemented
}

// Unary implements [py.UnaryOperand].
func (d Decimal) Unary(in *py.Interp, op py.Op) py.Value {
	r := new(apd.Decimal).Set(d.D)
	r.Negative = op != "abs" && !r.IsZero() && r.Negative != (op == "-")
	return pick[py.Value](op == "~", py.NotImplemented, contextOf(in).rounded(r))
}

var decimalOperators = map[py.Op]func(c *apd.Context, result, x, y *apd.Decimal) (apd.Condition, error){
	"+": (*apd.Context).Add, "-": (*apd.Context).Sub, "*": (*apd.Context).Mul, "/": (*apd.Context).Quo,
	"//": (*apd.Context).QuoInteger, "%": (*apd.Context).Rem,
}

// Binary implements [py.BinaryOperand].
func (d Decimal) Binary(in *py.Interp, op py.Op, other py.Value, reflected bool) py.Value {
	if !isExact(other) {
		return py.NotImplemented
	}
	c, x, y := contextOf(in), d, toDecimal(other)
	if reflected {
		x, y = y, x
	}
	in.Spend(5 + int(x.D.NumDigits()+y.D.NumDigits())/8)
	switch {
	case op == "divmod":
		return py.Tuple{x.Binary(in, "//", y, false), x.Binary(in, "%", y, false)}
	case op == "**":
		return x.power(in, y)
	case decimalOperators[op] == nil:
		return py.NotImplemented
	}
	result := new(apd.Decimal)
	switch condition, err := decimalOperators[op](&c.Context, result, x.D, y.D); {
	case err != nil:
		checkDigits(math.MaxInt)
	case condition.DivisionByZero():
		signal(divisionByZero, "DivisionByZero")
	case result.Form != apd.Finite:
		signal(invalidOperation, pick(condition.DivisionUndefined(), "DivisionUndefined", pick(condition.DivisionImpossible(), "DivisionImpossible", "InvalidOperation")))
	case op == "/" && !condition.Inexact():
		return Decimal{result}.trimmed(int(x.D.Exponent - y.D.Exponent))
	}
	return c.rounded(result)
}

func (d Decimal) power(in *py.Interp, exponent Decimal) py.Value {
	if !ratio(exponent).IsInt() || d.D.IsZero() {
		py.Refuse("A fractional power of a Decimal, or a power of zero,")
	}
	n := py.ToInt(exponent.Whole("trunc"))
	times := max(n, -n)
	checkDigits(times)
	checkDigits(times * int(d.D.NumDigits()) / 50)
	in.Spend(times)
	exact := &apd.Decimal{Negative: d.D.Negative && times%2 == 1, Exponent: d.D.Exponent * int32(times)}
	exact.Coeff.Exp(&d.D.Coeff, apd.NewBigInt(int64(times)), nil)
	if n < 0 {
		return Decimal{exact}.Binary(in, "/", 1, true)
	}
	return contextOf(in).rounded(exact)
}
