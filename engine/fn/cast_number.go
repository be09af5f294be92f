package fn

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/table"
)

// valueRange is the stored values that an exact type can hold.
type valueRange struct{ least, greatest table.Int128 }

func boundsOf(t table.Type) valueRange {
	least, greatest := t.Bounds()
	return valueRange{least, greatest}
}

func (r valueRange) holds(v table.Int128) bool { return v.Cmp(r.least) >= 0 && v.Cmp(r.greatest) <= 0 }

// narrow is the part of the range that 64 bits can hold.
func (r valueRange) narrow() (least, greatest int64) {
	least, fits := r.least.Int64()
	if !fits {
		least = math.MinInt64
	}
	if greatest, fits = r.greatest.Int64(); !fits {
		greatest = math.MaxInt64
	}
	return least, greatest
}

func allWithin(values []int64, least, greatest int64) bool {
	if least == math.MinInt64 && greatest == math.MaxInt64 {
		return true
	}
	for _, v := range values {
		if uint64(v-least) > uint64(greatest-least) {
			return false
		}
	}
	return true
}

// narrowDigits is the most digits that always fit 64 bits.
const narrowDigits = 18

func (c casting) number() (*table.Column, error) {
	switch from := c.from.Type(); {
	case from.Kind == kBool:
		return c.fromBool()
	case c.to.Kind == kBool && from.IsFloat():
		return pure1(func(v float64) bool { return v != 0 })(c.batch())
	case c.to.Kind == kBool:
		return pure1(func(v table.Int128) bool { return v != table.Int128{} })(c.batch())
	case from.IsExact() && c.to.IsExact():
		return c.rescale()
	case from.IsExact() && c.to.Kind == kDouble:
		return exactToFloat[float64](c, 1<<53), nil
	case from.IsExact():
		return exactToFloat[float32](c, 1<<24), nil
	case c.to.IsExact():
		return c.floatToExact()
	case c.to.Kind == kDouble:
		return c.from.As(c.to), nil
	}
	return convert(c, func(v float64) (float64, error) {
		single := float64(float32(v))
		return orCastError(single, !math.IsInf(single, 0) || math.IsInf(v, 0))
	})
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

func (c casting) fromBool() (*table.Column, error) {
	ones := make([]int64, c.from.Len())
	for i, v := range c.from.Bools() {
		ones[i] = oneIf(v)
	}
	return Cast(table.New(table.TinyInt.Type(), ones, c.from.Nulls()), c.to, c.try)
}

// rescale casts between integers and decimals, rounding halves away from zero.
func (c casting) rescale() (*table.Column, error) {
	shift, bounds := c.to.Scale-c.from.Type().Scale, boundsOf(c.to)
	if fast := c.rescaleNarrow(shift, bounds); fast != nil {
		return fast, nil
	}
	return convert(c, func(v table.Int128) (table.Int128, error) {
		fits := true
		if shift >= 0 {
			v, fits = v.Mul(table.Pow10(shift))
		} else {
			v = divideRounding(v, table.Pow10(-shift), halfAway)
		}
		return orCastError(v, fits && bounds.holds(v))
	})
}

// rescaleNarrow is the cast if it stays within 64 bits; else nil.
func (c casting) rescaleNarrow(shift int, bounds valueRange) *table.Column {
	if shift < 0 {
		return withoutDigits(c.batch(), -shift, halfAway)
	}
	if c.from.IsWide() || shift > narrowDigits {
		return nil
	}
	values, factor := c.from.Ints(), int64(table.Pow10(shift).Lo)
	if least, greatest := bounds.narrow(); !allWithin(values, least/factor, greatest/factor) {
		return nil
	}
	if shift == 0 {
		return c.from.As(c.to)
	}
	scaled := make([]int64, len(values))
	for i, v := range values {
		scaled[i] = v * factor
	}
	return table.New(c.to, scaled, c.from.Nulls())
}

// exactToFloat converts as DuckDB does: a value past exact, the last integer
// that F holds, has its whole part and its fraction converted apart.
func exactToFloat[F float32 | float64](c casting, exact int64) *table.Column {
	scale, out := c.from.Type().Scale, make([]float64, c.from.Len())
	divisor := F(math.Pow10(scale))
	switch {
	case !c.from.IsWide() && scale == 0:
		for i, v := range c.from.Ints() {
			out[i] = float64(F(v))
		}
	case !c.from.IsWide() && allWithin(c.from.Ints(), -exact, exact):
		for i, v := range c.from.Ints() {
			out[i] = float64(F(v) / divisor)
		}
	default:
		small := valueRange{table.Wide(-exact), table.Wide(exact)}
		for i, v := range c.from.Wides() {
			if small.holds(v) {
				out[i] = float64(F(v.Float64()) / divisor)
				continue
			}
			whole, fraction := quoRem(v, table.Pow10(scale))
			out[i] = float64(F(whole.Float64()) + F(fraction.Float64())/divisor)
		}
	}
	return table.New(c.to, out, c.from.Nulls())
}

func (c casting) floatToExact() (*table.Column, error) {
	round, factor, bounds := math.RoundToEven, math.Pow10(c.to.Scale), boundsOf(c.to)
	if c.to.Kind == table.Decimal {
		round = math.Round
	}
	out, narrow := make([]int64, c.from.Len()), true
	for i, v := range c.from.Floats() {
		v = round(v * factor)
		out[i], narrow = int64(v), narrow && math.Abs(v) < 0x1p63
	}
	if least, greatest := bounds.narrow(); narrow && allWithin(out, least, greatest) {
		return table.New(c.to, out, c.from.Nulls()), nil
	}
	return convert(c, func(v float64) (table.Int128, error) {
		v = round(v * factor)
		high, low := math.Modf(math.Abs(v) / 0x1p64)
		wide := table.Int128{Hi: int64(high), Lo: uint64(low * 0x1p64)}
		if v < 0 {
			wide = wide.Neg()
		}
		return orCastError(wide, math.Abs(v) < 0x1p127 && bounds.holds(wide))
	})
}

// quoRem is Int128.QuoRem with a short cut for the unsigned 64-bit values that hash gives.
func quoRem(a, b table.Int128) (quotient, remainder table.Int128) {
	if a.Hi == 0 && b.Hi == 0 {
		return table.Int128{Lo: a.Lo / b.Lo}, table.Int128{Lo: a.Lo % b.Lo}
	}
	return a.QuoRem(b)
}

func signOf(v table.Int128) int64 { return int64(v.Cmp(table.Int128{})) }

func magnitude(v table.Int128) table.Int128 {
	if v.Hi < 0 {
		return v.Neg()
	}
	return v
}

// roundingMode says whether an inexact quotient moves away from zero. half is
// -1, 0 or 1 as the remainder is under, at or over half of the divisor.
type roundingMode func(negative, odd bool, half int) bool

func halfAway(_, _ bool, half int) bool      { return half >= 0 }
func halfEven(_, odd bool, half int) bool    { return half > 0 || half == 0 && odd }
func towardsZero(_, _ bool, _ int) bool      { return false }
func downwards(negative, _ bool, _ int) bool { return negative }
func upwards(negative, _ bool, _ int) bool   { return !negative }

// divideRounding divides by a positive divisor.
func divideRounding(v, divisor table.Int128, away roundingMode) table.Int128 {
	quotient, remainder := quoRem(v, divisor)
	rest, _ := divisor.Sub(magnitude(remainder))
	if sign := signOf(remainder); sign != 0 && away(sign < 0, quotient.Lo&1 == 1, magnitude(remainder).Cmp(rest)) {
		quotient, _ = quotient.Add(table.Wide(sign))
	}
	return quotient
}

// dropDigits is divideRounding by a power of ten, for a whole column of 64 bits.
func dropDigits(values []int64, digits int, away roundingMode) []int64 {
	divisor := table.Pow10(digits).Lo
	var stays [4]uint64 // the greatest remainder that does not round away, by sign and by parity
	for i := range stays {
		switch negative, odd := i&2 != 0, i&1 != 0; {
		case away(negative, odd, -1):
		case away(negative, odd, 0):
			stays[i] = divisor/2 - 1
		case away(negative, odd, 1):
			stays[i] = divisor / 2
		default:
			stays[i] = divisor
		}
	}
	out := make([]int64, len(values))
	for i, v := range values {
		sign := v >> 63
		size := uint64(v ^ sign - sign)
		quotient := size / divisor
		rounded := int64(quotient) + oneIf(size%divisor > stays[uint64(sign)&2|quotient&1])
		out[i] = rounded ^ sign - sign
	}
	return out
}

// withoutDigits rounds off the last digits of the first argument, if 64 bits suffice and its type holds them all; else nil.
func withoutDigits(in batch, digits int, away roundingMode) *table.Column {
	if in.args[0].IsWide() || digits < 1 || digits > narrowDigits {
		return nil
	}
	out := dropDigits(in.args[0].Ints(), digits, away)
	if least, greatest := boundsOf(in.result).narrow(); !allWithin(out, least, greatest) {
		return nil
	}
	return table.New(in.result, out, in.nulls())
}
