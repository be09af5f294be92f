package table

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Int128 is a signed 128-bit integer. Its arithmetic reports overflow.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Wide widens v.
func Wide(v int64) Int128 { return Int128{Lo: uint64(v), Hi: v >> 63} }

// WideFromBig converts v, if it fits.
func WideFromBig(v *big.Int) (Int128, bool) {
	hi := new(big.Int).Rsh(v, 64)
	lo := new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64))
	return Int128{Lo: lo.Uint64(), Hi: hi.Int64()}, hi.IsInt64()
}

// WideFromFloat is v without its fraction. It must fit.
func WideFromFloat(v float64) Int128 {
	if math.Abs(v) < 0x1p63 {
		return Wide(int64(v))
	}
	hi := math.Floor(v / 0x1p64)
	return Int128{Lo: uint64(v - hi*0x1p64), Hi: int64(hi)}
}

var powersOfTen = func() (powers [MaxDecimalWidth + 1]Int128) {
	powers[0] = Wide(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].Mul(Wide(10))
	}
	return powers
}()

// Pow10 is 10^n, for n from 0 to MaxDecimalWidth.
func Pow10(n int) Int128 { return powersOfTen[n] }

// Int64 narrows a, if it fits.
func (a Int128) Int64() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Big converts a.
func (a Int128) Big() *big.Int {
	v := big.NewInt(a.Hi)
	return v.Lsh(v, 64).Add(v, new(big.Int).SetUint64(a.Lo))
}

// Float64 is a, rounded.
func (a Int128) Float64() float64 {
	if v, ok := a.Int64(); ok {
		return float64(v)
	}
	return float64(a.Hi)*0x1p64 + float64(a.Lo)
}

// Cmp is -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Cmp(b Int128) int { return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo)) }

// Neg is -a. The least value is its own negation.
func (a Int128) Neg() Int128 {
	negated, _ := Int128{}.Sub(a)
	return negated
}

// Add is a + b, and whether it fits.
func (a Int128) Add(b Int128) (Int128, bool) {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi := a.Hi + b.Hi + int64(carry)
	return Int128{lo, hi}, (a.Hi^hi)&(b.Hi^hi) >= 0
}

// Sub is a - b, and whether it fits.
func (a Int128) Sub(b Int128) (Int128, bool) {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi := a.Hi - b.Hi - int64(borrow)
	return Int128{lo, hi}, (a.Hi^b.Hi)&(a.Hi^hi) >= 0
}

// Mul is a × b, and whether it fits.
func (a Int128) Mul(b Int128) (Int128, bool) {
	x, xFits := a.Int64()
	y, yFits := b.Int64()
	if !xFits || !yFits {
		return WideFromBig(new(big.Int).Mul(a.Big(), b.Big()))
	}
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return Int128{lo, int64(hi) - (x>>63)&y - (y>>63)&x}, true
}

// QuoRem divides a by a non-zero b, rounding towards zero. The least value
// divided by -1 wraps around.
func (a Int128) QuoRem(b Int128) (quotient, remainder Int128) {
	x, xFits := a.Int64()
	y, yFits := b.Int64()
	switch {
	case yFits && y == -1:
		return a.Neg(), Int128{}
	case xFits && yFits:
		return Wide(x / y), Wide(x % y)
	}
	q, r := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
	quotient, _ = WideFromBig(q)
	remainder, _ = WideFromBig(r)
	return quotient, remainder
}
