package fn

import (
	"math"
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

func arithmeticOperators() []*Func {
	add := exactOp{"+", addInts, table.Int128.Add}.run
	subtract := exactOp{"-", subtractInts, table.Int128.Sub}.run
	multiply := exactOp{"*", multiplyInts, table.Int128.Mul}.run
	quotient := dividing(exactOp{"//", divideInts, wideQuotient}.run)
	remainder := dividing(remainders)
	return []*Func{
		define("+, add", "a + b", "Adds numbers or intervals, days to a date, or an interval to a date, time or timestamp.",
			"1 + 2, DATE '2024-01-31' + INTERVAL 1 MONTH",
			unaryOn(exactKinds, firstArg), unaryOn(floatKinds, firstArg),
			binaryOn(integerKinds, add), binaryOn(floatKinds, floatOp(addFloats)),
			takes(table.Decimal, table.Decimal).by(decimalSum(add)), temporalSums(), takes(kList).andMore(kList).by(listConcatRule(true))),
		define("-, subtract", "a - b", "Subtracts, or negates one value. Two dates give a count of days; two timestamps give an interval.",
			"5 - 2, DATE '2024-03-01' - DATE '2024-02-01'",
			forKinds(exactKinds, func(k table.Kind) signatures { return takes(k).by(negation(subtract)) }),
			unaryOn(floatKinds, pure1(func(v float64) float64 { return -v })),
			binaryOn(integerKinds, subtract), binaryOn(floatKinds, floatOp(subtractFloats)),
			takes(table.Decimal, table.Decimal).by(decimalSum(subtract)), temporalDifferences()),
		define("*, multiply", "a * b", "Multiplies numbers, or an interval by a number.", "6 * 7, 3 * INTERVAL 2 DAYS",
			binaryOn(integerKinds, multiply), binaryOn(floatKinds, floatOp(multiplyFloats)),
			takes(table.Decimal, table.Decimal).by(decimalProduct(multiply)), intervalProducts()),
		define("/", "a / b", "Divides, keeping the fraction even of whole numbers. A number over zero is infinite.", "7 / 2",
			binaryOn(floatKinds, floatOp(divideFloats)), takes(kInterval, kDouble).keepsType(lift2(divideInterval))),
		define("//, divide", "a // b", "Divides whole numbers and drops the fraction. Other numbers keep it.", "7 // 2",
			binaryOn(integerKinds, quotient), binaryOn(floatKinds, dividing(floatOp(divideFloats)))),
		define("%, mod", "a % b", "The remainder of a division. It has the sign of a.", "7 % 2",
			binaryOn(integerKinds, remainder), binaryOn(floatKinds, floatOp(remainderFloats)),
			takes(table.Decimal, table.Decimal).by(decimalRemainder(remainder))),
		define("**, ^", "a ** b", "a to the power b.", "2 ** 10", takes(kDouble, kDouble).keepsType(pure2(power))),
	}
}

// exactOp is an operator on integers and on the stored values of decimals.
type exactOp struct {
	symbol string
	narrow func(out, a, b []int64) (fits bool) // may be nil; ignores NULLs, so a false only means "look closer"
	wide   func(a, b table.Int128) (table.Int128, bool)
}

func (op exactOp) run(in batch) (*table.Column, error) {
	a, b, bounds := in.args[0], in.args[1], boundsOf(in.result)
	if op.narrow != nil && !a.IsWide() && !b.IsWide() {
		out := make([]int64, in.rows)
		if least, greatest := bounds.narrow(); op.narrow(out, a.Ints(), b.Ints()) && allWithin(out, least, greatest) {
			return table.New(in.result, out, in.nulls()), nil
		}
	}
	x, y := a.Wides(), b.Wides()
	return eachRow(in, func(i int) (table.Int128, error) {
		value, fits := op.wide(x[i], y[i])
		if !fits || !bounds.holds(value) {
			return value, invalid("%s %s %s is out of range for %s.", a.String(i), op.symbol, b.String(i), in.result).
				Coded("overflow").Hintf("CAST one side to a wider type first.")
		}
		return value, nil
	})
}

func addInts(out, a, b []int64) bool {
	var overflow int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		sum := a[i] + b[i]
		out[i], overflow = sum, overflow|(a[i]^sum)&(b[i]^sum)
	}
	return overflow >= 0
}

func subtractInts(out, a, b []int64) bool {
	var overflow int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		difference := a[i] - b[i]
		out[i], overflow = difference, overflow|(a[i]^b[i])&(a[i]^difference)
	}
	return overflow >= 0
}

func multiplyInts(out, a, b []int64) bool {
	var overflow int64
	b = b[:len(out)]
	for i, x := range a[:len(out)] {
		y := b[i]
		hi, lo := bits.Mul64(uint64(x), uint64(y))
		out[i] = int64(lo)
		overflow |= (int64(hi) - (x>>63)&y - (y>>63)&x) ^ int64(lo)>>63
	}
	return overflow == 0
}

// divideInts and remainderInts pass over a zero, which can only lie in a NULL row.
func divideInts(out, a, b []int64) bool {
	for i, divisor := range b {
		if divisor != 0 {
			out[i] = a[i] / divisor
		}
	}
	return !slices.Contains(out, math.MinInt64)
}

func remainderInts(out, a, b []int64) bool {
	for i, divisor := range b {
		if divisor != 0 {
			out[i] = a[i] % divisor
		}
	}
	return true
}

func wideQuotient(a, b table.Int128) (table.Int128, bool) {
	quotient, _ := quoRem(a, b)
	return quotient, a.Hi >= 0 || b.Hi >= 0 || quotient.Hi >= 0
}

// remainders fails where the quotient would, which is on the least value over -1.
func remainders(in batch) (*table.Column, error) {
	least, _ := in.result.Bounds()
	op := exactOp{"%", remainderInts, func(a, b table.Int128) (table.Int128, bool) {
		_, remainder := quoRem(a, b)
		return remainder, a != least || b != table.Wide(-1) || in.result.Kind == table.Decimal
	}}
	if divisor := in.args[1]; !divisor.IsWide() && slices.Contains(divisor.Ints(), -1) {
		op.narrow = nil
	}
	return op.run(in)
}

func divisionByZero() error {
	return invalid("Division by zero.").Coded("division-by-zero").Hintf("Divide by nullif(divisor, 0) to get NULL there.")
}

// dividing refuses a zero divisor before it runs a body.
func dividing(divide body) body {
	return func(in batch) (*table.Column, error) {
		if divisor := in.args[1]; divisor.IsConst() && !hasZeroIn(divisor.Slice(0, 1), nil) || !hasZeroIn(divisor, in.nulls()) {
			return divide(in)
		}
		return nil, divisionByZero()
	}
}

func hasZeroIn(c *table.Column, nulls table.Bitmap) bool {
	switch {
	case c.Type().IsFloat():
		return hasZero(c.Floats(), nulls)
	case c.IsWide():
		return hasZero(c.Wides(), nulls)
	}
	return hasZero(c.Ints(), nulls)
}

func hasZero[T comparable](values []T, nulls table.Bitmap) bool {
	var zero T
	for i, value := range values {
		if value == zero && !nulls.Has(i) {
			return true
		}
	}
	return false
}

// negation subtracts from zero. The least constant of a type moves to the next wider one.
func negation(subtract body) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		t, value := args[0], call.Args[0]
		if least, _ := t.Bounds(); t.Kind < table.HugeInt && value.Const != nil && !value.isNull() && value.Const.Wides()[0] == least {
			t.Kind++
		}
		return body(func(in batch) (*table.Column, error) {
			return subtract(in.with(table.New(t, make([]int64, in.rows), nil), in.args[0]))
		}).bound(t, t), nil
	}
}

func floatOp(loop func(out, a, b []float64)) body {
	return func(in batch) (*table.Column, error) {
		out := make([]float64, in.rows)
		loop(out, in.args[0].Floats(), in.args[1].Floats())
		if in.result.Kind == table.Float {
			for i, v := range out {
				out[i] = float64(float32(v))
			}
		}
		return table.New(in.result, out, in.nulls()), nil
	}
}

func addFloats(out, a, b []float64) {
	for i := range out {
		out[i] = a[i] + b[i]
	}
}

func subtractFloats(out, a, b []float64) {
	for i := range out {
		out[i] = a[i] - b[i]
	}
}

func multiplyFloats(out, a, b []float64) {
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

func divideFloats(out, a, b []float64) {
	for i := range out {
		out[i] = a[i] / b[i]
	}
}

func remainderFloats(out, a, b []float64) {
	for i := range out {
		out[i] = signedNaN(math.Mod(a[i], b[i]), a[i], b[i])
	}
}

// signedNaN gives a NaN result the sign that C's maths library would, since it
// is printed: that of a NaN argument, or else the one this processor makes.
func signedNaN(result, a, b float64) float64 {
	switch {
	case !math.IsNaN(result):
		return result
	case math.IsNaN(a):
		return a
	case math.IsNaN(b):
		return b
	}
	return math.Inf(1) * math.Min(math.Abs(a), 0)
}

// power is math.Pow, but rounded only once for a small whole exponent, so that its digits are C's.
func power(base, exponent float64) float64 {
	rough := math.Pow(base, exponent)
	if size := math.Abs(rough); exponent != math.Trunc(exponent) || math.Abs(exponent) > 1024 || !(size > 1e-280 && size < 1e280) {
		return signedNaN(rough, base, exponent)
	}
	type pair struct{ hi, lo float64 } // a number of twice the precision
	times := func(a, b pair) pair {
		product := float64(a.hi * b.hi)
		rest := math.FMA(a.hi, b.hi, -product) + a.hi*b.lo + a.lo*b.hi
		sum := product + rest
		return pair{sum, rest - (sum - product)}
	}
	result, square := pair{hi: 1}, pair{hi: base}
	for n := int(math.Abs(exponent)); n > 0; n, square = n/2, times(square, square) {
		if n%2 == 1 {
			result = times(result, square)
		}
	}
	if exponent >= 0 {
		return result.hi
	}
	inverse := 1 / result.hi
	return inverse + inverse*(math.FMA(-result.hi, inverse, 1)-result.lo*inverse)
}

func decimalSum(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		whole, scale := decimalSpan(args[0], args[1])
		result := cappedDecimal(whole+scale+1, scale)
		return compute.bound(result, result, result), nil
	}
}

func decimalProduct(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		a, b := args[0], args[1]
		result := cappedDecimal(a.Width+b.Width, a.Scale+b.Scale)
		if result.Scale > table.MaxDecimalWidth {
			return Bound{}, invalid("The product would need %d decimal places, and a DECIMAL has 38 at most.", result.Scale).
				Hintf("CAST one side to DOUBLE.")
		}
		if max(a.Width, b.Width) <= narrowDigits && result.Scale < narrowDigits {
			result.Width = min(result.Width, narrowDigits)
		}
		return compute.bound(result, a, b), nil
	}
}

func decimalRemainder(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		whole, scale := decimalSpan(args[0], args[1])
		result, compute := table.DecimalOf(whole+scale, scale), compute
		if result.Width > table.MaxDecimalWidth {
			result, compute = kDouble.Type(), floatOp(remainderFloats)
		}
		return compute.bound(result, result, result), nil
	}
}
