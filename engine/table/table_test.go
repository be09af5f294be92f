package table

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"
)

// drawWide favours the values around powers of two, where carries happen.
func drawWide(random *rand.Rand) Int128 {
	v := new(big.Int).Lsh(big.NewInt(1), []uint{0, 1, 31, 63, 64, 126, 127, random.UintN(127)}[random.IntN(8)])
	if random.IntN(2) == 0 {
		v.Neg(v)
	}
	wide, _ := WideFromBig(v.Add(v, big.NewInt([]int64{-1, 0, 1, random.Int64()}[random.IntN(4)])))
	return wide
}

func TestInt128AgreesWithBigInt(t *testing.T) {
	random, limit := rand.New(rand.NewPCG(1, 1)), new(big.Int).Lsh(big.NewInt(1), 127)
	inRange := func(v *big.Int) bool { return v.Cmp(limit) < 0 && v.Cmp(new(big.Int).Neg(limit)) >= 0 }
	for range 20_000 {
		a, b := drawWide(random), drawWide(random)
		x, y := a.Big(), b.Big()
		for _, op := range []struct {
			name  string
			wide  func(a, b Int128) (Int128, bool)
			exact func(z, x, y *big.Int) *big.Int
		}{{"+", Int128.Add, (*big.Int).Add}, {"-", Int128.Sub, (*big.Int).Sub}, {"*", Int128.Mul, (*big.Int).Mul}} {
			want := op.exact(new(big.Int), x, y)
			if got, fits := op.wide(a, b); fits != inRange(want) || fits && got.Big().Cmp(want) != 0 {
				t.Fatalf("%v %s %v = %v (fits: %v), want %v", x, op.name, y, got.Big(), fits, want)
			}
		}
		if y.Sign() != 0 {
			wantQuotient, wantRest := new(big.Int).QuoRem(x, y, new(big.Int))
			if quotient, rest := a.QuoRem(b); inRange(wantQuotient) && (quotient.Big().Cmp(wantQuotient) != 0 || rest.Big().Cmp(wantRest) != 0) {
				t.Fatalf("%v / %v = %v and %v over", x, y, quotient.Big(), rest.Big())
			}
		}
		if narrow, fits := a.Int64(); a.Cmp(b) != x.Cmp(y) || fits != x.IsInt64() || fits && narrow != x.Int64() {
			t.Fatalf("%v is narrowed wrongly, or compared wrongly with %v", x, y)
		}
		rounded, _ := x.Float64()
		if math.Abs(a.Float64()-rounded) > 0x1p-51*math.Abs(rounded) {
			t.Fatalf("%v as a float is %v", x, a.Float64())
		}
		if want, _ := big.NewFloat(rounded).Int(nil); inRange(want) && WideFromFloat(rounded).Big().Cmp(want) != 0 {
			t.Fatalf("the float %v becomes %v", rounded, WideFromFloat(rounded).Big())
		}
	}
}

func TestTextReadsBackAsTheSameValue(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		digits, scale := drawWide(random), random.IntN(MaxDecimalWidth)
		want := new(big.Rat).SetFrac(digits.Big(), Pow10(scale).Big()).FloatString(scale)
		if got := Value(DecimalOf(MaxDecimalWidth, scale), digits).String(0); got != want {
			t.Fatalf("the decimal %s is written %s", want, got)
		}

		number := math.Ldexp(random.NormFloat64(), (random.IntN(2000)-1000)>>random.IntN(8))
		text := Value(Double.Type(), number).String(0)
		if back, err := strconv.ParseFloat(text, 64); err != nil || back != number {
			t.Fatalf("the double %v is written %s", number, text)
		}

		moment := time.Date(1+random.IntN(9998), 1, random.IntN(365)+1, 0, 0, random.IntN(86400), 1000*(random.IntN(1e6)>>random.IntN(30)), time.UTC)
		if got, want := Value(Timestamp.Type(), moment.UnixMicro()).String(0), moment.Format("2006-01-02 15:04:05.999999"); got != want {
			t.Fatalf("the timestamp %s is written %s", want, got)
		}
	}
}

func texts(c *Column) (all []string) {
	for row := range c.Len() {
		all = append(all, c.String(row))
	}
	return all
}

func TestSlicingJoiningAndTakingKeepValuesAndNulls(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100 {
		rows := 1 + random.IntN(200)
		wides, words, extents, nulls := make([]Int128, rows), make([]string, rows), make([]Extent, rows), NewBitmap(rows)
		for row := range rows {
			wides[row], words[row], extents[row] = drawWide(random), strconv.Itoa(random.IntN(9)), Extent{int32(max(row-random.IntN(4), 0)), int32(row)}
			if random.IntN(4) == 0 {
				nulls.Set(row)
			}
		}
		numbers, text := New(HugeInt.Type(), wides, nulls), New(Varchar.Type(), words, nulls)
		pairs := NewStructs(StructOf(Field{"n", numbers.Type()}, Field{"s", text.Type()}), []*Column{numbers, text}, nulls)
		for _, c := range []*Column{numbers, text, pairs, NewLists(Lists{extents, text}, nulls)} {
			all, cut := texts(c), random.IntN(rows+1)
			if got := texts(Concat(c.Slice(cut, rows), c.Slice(0, cut))); !slices.Equal(got, slices.Concat(all[cut:], all[:cut])) {
				t.Fatalf("%v, turned about row %d, is %v", all, cut, got)
			}
			if got, want := texts(c.Take([]int32{int32(cut % rows), -1, 0})), []string{all[cut%rows], "NULL", all[0]}; !slices.Equal(got, want) {
				t.Fatalf("took %v, want %v", got, want)
			}
		}
	}
}
