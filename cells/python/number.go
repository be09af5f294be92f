package python

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells/python/internal/precise"
	"github.com/windownotebook/window-notebook/cells/python/syntax"
)

// numberOp is an operator on each kind of number. small gives nil to leave its case to large.
type numberOp struct {
	small func(a, b int) Value
	large func(a, b *big.Int) Value
	float func(a, b float64) Value
}

func onBig(f func(z, a, b *big.Int) *big.Int) func(a, b *big.Int) Value {
	return func(a, b *big.Int) Value { return Big(f(new(big.Int), a, b)) }
}

func intIf(ok bool, n int) Value {
	if ok {
		return n
	}
	return nil
}

func narrow(n int) bool { return -1<<31 < n && n < 1<<31 }

var arithmetic = map[Op]numberOp{
	"+": {
		func(a, b int) Value { return intIf(a+b > a == (b > 0), a+b) },
		onBig((*big.Int).Add),
		func(a, b float64) Value { return a + b },
	},
	"-": {
		func(a, b int) Value { return intIf(a-b < a == (b > 0), a-b) },
		onBig((*big.Int).Sub),
		func(a, b float64) Value { return a - b },
	},
	"*": {
		func(a, b int) Value { return intIf(narrow(a) && narrow(b), a*b) },
		onBig((*big.Int).Mul),
		func(a, b float64) Value { return a * b },
	},
	"/": {smallQuotient, largeQuotient, func(a, b float64) Value { return a / divisor(b, "float division by zero") }},
	"//": {
		func(a, b int) Value { return intIf(a >= 0 && b > 0, a/max(b, 1)) },
		func(a, b *big.Int) Value { return floorDivide(a, b, "integer division or modulo by zero")[0] },
		func(a, b float64) Value { return floatDivide(a, divisor(b, "float floor division by zero"))[0] },
	},
	"%": {
		func(a, b int) Value { return intIf(a >= 0 && b > 0, a%max(b, 1)) },
		func(a, b *big.Int) Value { return floorDivide(a, b, "integer modulo by zero")[1] },
		func(a, b float64) Value { return floatDivide(a, divisor(b, "float modulo"))[1] },
	},
	"divmod": {
		large: func(a, b *big.Int) Value { return floorDivide(a, b, "integer division or modulo by zero") },
		float: func(a, b float64) Value { return floatDivide(a, divisor(b, "float divmod()")) },
	},
	"**": {large: intPower, float: floatPower},
	"&":  {small: func(a, b int) Value { return a & b }, large: onBig((*big.Int).And)},
	"|":  {small: func(a, b int) Value { return a | b }, large: onBig((*big.Int).Or)},
	"^":  {small: func(a, b int) Value { return a ^ b }, large: onBig((*big.Int).Xor)},
	"<<": {large: func(a, b *big.Int) Value { return Big(new(big.Int).Lsh(a, shift(b))) }},
	">>": {large: func(a, b *big.Int) Value { return Big(new(big.Int).Rsh(a, shift(b))) }},
}

// quick settles ints that fit and floats, or gives nil.
func (op *numberOp) quick(a, b Value) Value {
	x, xSmall := a.(int)
	y, ySmall := b.(int)
	f, aFloat := a.(float64)
	g, bFloat := b.(float64)
	switch {
	case xSmall && ySmall && op.small != nil:
		return op.small(x, y)
	case op.float != nil && (aFloat && (bFloat || ySmall) || xSmall && bFloat):
		return op.float(pick(aFloat, f, float64(x)), pick(bFloat, g, float64(y)))
	}
	return nil
}

// calculate applies an operator to two numbers, or gives nil if it has no meaning for them.
func (in *Interp) calculate(name Op, a, b Value) Value {
	op := arithmetic[name]
	if result := op.quick(a, b); result != nil {
		return result
	}
	x, xWhole := AsBig(a)
	y, yWhole := AsBig(b)
	if xWhole && yWhole && op.large != nil {
		result := op.large(x, y)
		if TypeOf(a) == BoolType && TypeOf(b) == BoolType && (name == "&" || name == "|" || name == "^") {
			return result != 0
		}
		words := len(x.Bits()) + len(y.Bits())
		if n, ok := result.(*big.Int); ok {
			words += len(n.Bits())
		}
		in.Spend(words)
		return result
	}
	if op.float == nil {
		return nil
	}
	return op.float(ToFloat(a), ToFloat(b))
}

func divisor(b float64, complaint string) float64 {
	if b == 0 {
		Raise(ZeroDivisionError, "%s", complaint)
	}
	return b
}

func smallQuotient(a, b int) Value {
	if b == 0 || min(a, b) < -1<<53 || max(a, b) > 1<<53 {
		return nil
	}
	return float64(a) / float64(b)
}

func largeQuotient(a, b *big.Int) Value {
	divisor(float64(b.Sign()), "division by zero")
	f, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(a), new(big.Float).SetInt(b)).Float64()
	if math.IsInf(f, 0) {
		Raise(OverflowError, "integer division result too large for a float")
	}
	return f
}

func floorDivide(a, b *big.Int, complaint string) Tuple {
	divisor(float64(b.Sign()), complaint)
	q, r := new(big.Int).QuoRem(a, b, new(big.Int))
	if r.Sign()*b.Sign() < 0 {
		q.Sub(q, big.NewInt(1))
		r.Add(r, b)
	}
	return Tuple{Big(q), Big(r)}
}

func floatDivide(a, b float64) Tuple {
	r := math.Mod(a, b)
	q := (a - r) / b
	if r == 0 {
		r = math.Copysign(0, b)
	} else if r < 0 != (b < 0) {
		r, q = r+b, q-1
	}
	if q == 0 {
		return Tuple{math.Copysign(0, a/b), r}
	}
	floor := math.Floor(q)
	return Tuple{pick(q-floor > 0.5, floor+1, floor), r}
}

// shift clamps a count to one that is past the limit already.
func shift(n *big.Int) uint {
	if n.Sign() < 0 {
		Raise(ValueError, "negative shift count")
	}
	return uint(min(sliceBound(Big(n), 0), MaxIntBits+1))
}

func intPower(a, b *big.Int) Value {
	if b.Sign() < 0 {
		return floatPower(ToFloat(a), ToFloat(b))
	}
	checkBits((a.BitLen() - 1) * int(shift(b)))
	return Big(new(big.Int).Exp(a, b, nil))
}

func floatPower(a, b float64) Value {
	result, finite := precise.Pow(a, b), !math.IsInf(a, 0) && !math.IsInf(b, 0)
	switch {
	case finite && a == 0 && b < 0:
		Raise(ZeroDivisionError, "0.0 cannot be raised to a negative power")
	case finite && a < 0 && math.IsNaN(result) && !math.IsNaN(b):
		Refuse("A complex number, which is what a fractional power of a negative number gives,")
	case finite && math.IsInf(result, 0):
		panic(&Exception{Class: OverflowError, Args: Tuple{34, "Numerical result out of range"}})
	}
	return result
}

// RoundRat gives the int nearest to r, and the even one on a tie.
func RoundRat(r *big.Rat) *big.Int {
	q, rest := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	if side := rest.Lsh(rest, 1).Cmp(r.Denom()); side > 0 || side == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return q
}

func round(in *Interp, a []Value) Value {
	r, isReal := a[0].(Real)
	if !isReal && !isNumber(a[0]) {
		Raise(TypeError, "type %s doesn't define __round__ method", TypeName(a[0]))
	}
	if a[1] == nil {
		return Whole(a[0], "round")
	}
	digits := ToInt(a[1])
	f, isFloat := a[0].(float64)
	switch {
	case isReal:
		return r.Round(in, digits)
	case isFloat && (digits > 400 || math.IsInf(f, 0) || math.IsNaN(f)):
		return f
	case isFloat && digits >= 0:
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'f', digits, 64), 64)
		return f
	case digits >= 0:
		return Whole(a[0], "round")
	}
	unit := ToBig(in.Binary("**", 10, in.Unary("-", digits)))
	exact, _ := bigFloat(a[0]).Rat(nil)
	n := RoundRat(exact.Quo(exact, new(big.Rat).SetInt(unit)))
	if n.Mul(n, unit); isFloat {
		return math.Copysign(ToFloat(n), f)
	}
	return Big(n)
}

// numeral trims the text of a number.
func numeral(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsDigit(r) }) {
		Refuse("Reading digits of other scripts")
	}
	return strings.ToLower(strings.TrimFunc(s, isSpace))
}

var (
	intText   = regexp.MustCompile(`^([-+]?)([0-9a-z]+(?:_[0-9a-z]+)*)$`)
	floatText = regexp.MustCompile(`^[-+]?(inf|infinity|nan|(\d(_?\d)*(\.(\d(_?\d)*)?)?|\.\d(_?\d)*)(e[-+]?\d(_?\d)*)?)$`)
)

const tooManyDigits = "Exceeds the limit (4300 digits) for integer string conversion"

func newInt(_ *Interp, a []Value) Value {
	s, isText := a[0].(string)
	if _, isReal := a[0].(Real); !isText {
		if a[1] != Absent {
			Raise(TypeError, "int() can't convert non-string with explicit base")
		} else if !isReal && !isNumber(a[0]) {
			Raise(TypeError, "int() argument must be a string, a bytes-like object or a real number, not '%s'", TypeName(a[0]))
		}
		return Whole(a[0], "trunc")
	}
	base := ToInt(pick[Value](a[1] == Absent, 10, a[1]))
	if base == 0 {
		Refuse("int() with base 0")
	} else if base < 2 || base > 36 {
		Raise(ValueError, "int() base must be >= 2 and <= 36, or 0")
	}
	if n, err := strconv.ParseInt(s, base, 64); err == nil {
		return int(n)
	}
	if m := intText.FindStringSubmatch(numeral(s)); m != nil {
		digits := strings.TrimPrefix(strings.ReplaceAll(m[2], "_", ""), map[int]string{2: "0b", 8: "0o", 16: "0x"}[base])
		if len(digits) > syntax.MaxDigits {
			Raise(ValueError, "%s: value has %d digits; use sys.set_int_max_str_digits() to increase the limit", tooManyDigits, len(digits))
		}
		if n, ok := new(big.Int).SetString(m[1]+digits, base); ok {
			return Big(n)
		}
	}
	return Raise(ValueError, "invalid literal for int() with base %d: %.200s", base, Quote(s))
}

func newFloat(in *Interp, a []Value) Value {
	s, isText := a[0].(string)
	if _, isReal := a[0].(Real); isReal || isNumber(a[0]) {
		return ToFloat(a[0])
	} else if !isText {
		Raise(TypeError, "float() argument must be a string or a real number, not '%s'", TypeName(a[0]))
	}
	in.Spend(len(s))
	text := numeral(s)
	if !floatText.MatchString(text) {
		Raise(ValueError, "could not convert string to float: %s", Quote(s))
	}
	if strings.HasSuffix(text, "nan") {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // out of range is infinite, as in Python
	return f
}

// sum adds floats with Neumaier's compensation, as CPython does.
func sum(in *Interp, a []Value) Value {
	total, carry := a[1], 0.0
	if _, ok := total.(string); ok {
		Raise(TypeError, "sum() can't sum strings [use ''.join(seq) instead]")
	}
	settled := func() Value {
		if carry != 0 && !math.IsInf(carry, 0) && !math.IsNaN(carry) {
			return total.(float64) + carry
		}
		return total
	}
	add, plain := in.operator("+", in.Binary), true
	for item := range in.Each(a[0]) {
		f, floating := total.(float64)
		_, small := AsInt(item)
		x, isFloat := item.(float64)
		switch {
		case plain && floating && isFloat:
			t := f + x
			carry += pick(math.Abs(f) >= math.Abs(x), (f-t)+x, (x-t)+f)
			total = t
			continue
		case !small && !isFloat:
			total, carry, plain = settled(), 0, false
		}
		total = add(total, item)
	}
	return settled()
}

var numberMethods = map[*Type]map[string]*Builtin{
	IntType: Methods(
		Def("bit_length(self)", func(_ *Interp, a []Value) Value { return ToBig(a[0]).BitLen() }),
		Def("bit_count(self)", func(_ *Interp, a []Value) Value { return strings.Count(ToBig(a[0]).Text(2), "1") }),
		Def("is_integer(self)", func(*Interp, []Value) Value { return true }),
	),
	FloatType: Methods(
		Def("is_integer(self)", func(_ *Interp, a []Value) Value { return math.Mod(a[0].(float64), 1) == 0 }),
		Def("as_integer_ratio(self)", func(_ *Interp, a []Value) Value {
			Whole(a[0], "trunc") // raises for infinities and NaN
			r := new(big.Rat).SetFloat64(a[0].(float64))
			return Tuple{Big(r.Num()), Big(r.Denom())}
		}),
	),
}
