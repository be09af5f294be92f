package fn

import (
	"math/big"

	"github.com/windownotebook/window-notebook/engine/table"
)

func bitOperators() []*Func {
	bitwise := func(f func(a, b uint64) uint64) signatures {
		return binaryOn(integerKinds, pure2(func(a, b table.Int128) table.Int128 {
			return table.Int128{Lo: f(a.Lo, b.Lo), Hi: int64(f(uint64(a.Hi), uint64(b.Hi)))}
		}))
	}
	return []*Func{
		define("&", "a & b", "The bits set in both whole numbers.", "12 & 10", bitwise(func(a, b uint64) uint64 { return a & b })),
		define("|", "a | b", "The bits set in either whole number.", "12 | 10", bitwise(func(a, b uint64) uint64 { return a | b })),
		define("xor", "xor(a, b)", "The bits set in just one of two whole numbers.", "xor(12, 10)",
			bitwise(func(a, b uint64) uint64 { return a ^ b })),
		define("~", "~a", "A whole number with every bit flipped.", "~12",
			unaryOn(integerKinds, flipBits)),
		define("<<", "a << n", "Shifts bits left. Neither side may be negative.", "1 << 4",
			binaryOn(integerKinds, exactOp{symbol: "<<", wide: shiftLeft}.run)),
		define(">>", "a >> n", "Shifts bits right.", "16 >> 2", binaryOn(integerKinds, shiftRight)),
	}
}

func flipBits(in batch) (*table.Column, error) {
	least, greatest := in.result.Bounds()
	ones, _ := least.Add(greatest)
	return pure1(func(v table.Int128) table.Int128 { return table.Int128{Lo: v.Lo ^ ones.Lo, Hi: v.Hi ^ ones.Hi} })(in)
}

func shiftLeft(v, by table.Int128) (table.Int128, bool) {
	if v.Hi < 0 || by.Hi != 0 || by.Lo >= 128 {
		return v, signOf(v) == 0 && by.Hi >= 0
	}
	return table.WideFromBig(new(big.Int).Lsh(v.Big(), uint(by.Lo)))
}

// shiftRight gives 0 for a shift that is negative or as long as the type.
func shiftRight(in batch) (*table.Column, error) {
	least, greatest := in.result.Bounds()
	size := uint64(greatest.Big().BitLen()) + uint64(oneIf(least.Hi < 0))
	return pure2(func(v, by table.Int128) table.Int128 {
		switch n := by.Lo; {
		case by.Hi != 0 || n >= size:
			return table.Int128{}
		case n >= 64:
			return table.Wide(v.Hi >> (n - 64))
		default:
			return table.Int128{Lo: v.Lo>>n | uint64(v.Hi)<<(64-n), Hi: v.Hi >> n}
		}
	})(in)
}
