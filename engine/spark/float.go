package spark

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// FloatText writes a float of 32 or 64 bits as Java 17 does, which is not always with the fewest digits: 2e23 is 1.9999999999999998E23.
func FloatText(value float64, size int) string {
	const sureLength = 15 // a double this short has no other spelling that Java could reach first
	switch {
	case math.IsNaN(value):
		return "NaN"
	case math.Signbit(value):
		return "-" + FloatText(-value, size)
	case math.IsInf(value, 0):
		return "Infinity"
	case value == 0:
		return "0.0"
	}
	isPlain := value >= 1e-3 && value < 1e7
	if isPlain && size == 64 {
		if short := strconv.FormatFloat(value, 'f', -1, size); len(short) <= sureLength {
			return pointAfter(strings.Replace(short, ".", "", 1), strings.IndexByte(short+".", '.'))
		}
	}
	digits, power := javaDigits(value, size)
	switch {
	case power < -3 || power >= 7:
		return pointAfter(digits, 1) + "E" + strconv.Itoa(power)
	case power < 0:
		return pointAfter(strings.Repeat("0", -power)+digits, 1)
	}
	return pointAfter(digits, power+1)
}

// pointAfter puts a point after so many digits, with at least one behind it.
func pointAfter(digits string, whole int) string {
	digits += strings.Repeat("0", max(whole+1-len(digits), 0))
	return digits[:whole] + "." + digits[whole:]
}

// javaDigits gives a positive value's digits, and the power of ten of the first.
func javaDigits(value float64, size int) (digits string, power int) {
	fraction, exponent := math.Frexp(value)
	exponent-- // so that the value is 1.… times 2 to this power
	precision := min(53, exponent+1075)
	if size == 32 {
		precision = min(24, exponent+150)
	}
	if value < 1<<63 && value == math.Trunc(value) {
		// A whole number keeps all its digits but those that lie well below its last bit.
		dropped := 0
		if spare := exponent - precision - 1; spare > 1 {
			dropped = len(strconv.FormatUint(1<<spare, 10)) - 1
		}
		unit := uint64(math.Pow10(dropped))
		digits = strconv.FormatUint((uint64(value)+unit/2)/unit, 10)
		return strings.TrimRight(digits, "0"), len(digits) - 1 + dropped
	}
	power = int(math.Floor(float64((2*fraction-1.5)*0.289529654) + 0.176091259 + float64(float64(exponent)*0.301029995663981))) // it may be one too high
	odd := uint64(fraction * (1 << 53))
	odd >>= bits.TrailingZeros64(odd)
	return newDivision(odd, exponent, precision, power).digits(power)
}

// division is a long division that yields a float's digits, and stops once what remains is within a margin: half the way to the next float.
type division struct {
	rest, unit, margin *big.Int
	word               int // the size of the integers that Java would use, which can overflow; 0 if it uses big ones
}

func newDivision(odd uint64, exponent, precision, power int) division {
	length := bits.Len64(odd)
	restFives, unitFives := max(-power, 0), max(power, 0)
	restTwos, unitTwos, marginTwos := restFives+exponent-length+1, unitFives, restFives+exponent-precision
	if length == 1 {
		marginTwos-- // the float below a power of two is nearer
	}
	shared := min(restTwos, unitTwos, marginTwos)
	scaled := func(n uint64, fives, twos int) *big.Int {
		product := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(fives)), nil)
		return product.Lsh(product.Mul(product, new(big.Int).SetUint64(n)), uint(twos-shared))
	}
	d := division{rest: scaled(odd, restFives, restTwos), unit: scaled(1, unitFives, unitTwos), margin: scaled(1, restFives, marginTwos)}
	needed := max(length+scaled(1, restFives, restTwos).BitLen()-1+min(restFives, 1), scaled(10, unitFives, unitTwos).BitLen())
	if needed < 64 {
		d.word = 32 * (1 + needed/32)
	}
	return d
}

func (d division) wrapped(n *big.Int) *big.Int {
	if d.word == 0 {
		return n
	}
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	return n.SetInt64(int64(low<<(64-d.word)) >> (64 - d.word))
}

func (d division) digits(power int) (string, int) {
	var (
		ten       = big.NewInt(10)
		whole     = new(big.Int).Mul(d.unit, ten)
		number    uint64
		count     int
		low, high bool // the digits so far, or those with one added, are near enough
	)
	for step := 0; !low && !high; step++ {
		digit, _ := new(big.Int).QuoRem(d.rest, d.unit, d.rest)
		d.rest.Mul(d.rest, ten)
		d.wrapped(d.margin.Mul(d.margin, ten))
		reach := d.wrapped(new(big.Int).Add(d.rest, d.margin)).Cmp(whole)
		overflowed := step > 0 && d.margin.Sign() <= 0
		low, high = d.rest.Cmp(d.margin) < 0 || overflowed, reach > 0 || reach == 0 && d.word == 0 || overflowed
		if step == 0 && digit.Sign() == 0 && !high {
			power--
		} else {
			number, count = 10*number+digit.Uint64(), count+1
		}
		if step == 0 && (power < -3 || power >= 8) {
			low, high = false, false // scientific notation has at least two digits
		}
	}
	if side := d.wrapped(new(big.Int).Sub(new(big.Int).Lsh(d.rest, 1), whole)).Sign(); high && (!low || side > 0 || side == 0 && number%2 == 1) {
		number++
	}
	digits := strconv.FormatUint(number, 10)
	return strings.TrimRight(digits, "0"), power + len(digits) - count
}
