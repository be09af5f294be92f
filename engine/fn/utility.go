package fn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

func utilityFuncs() []*Func {
	random := define("random", "random()", "A random number from 0 up to 1, new for every row.", "random() < 1",
		takes().gives(kDouble, func(in batch) (*table.Column, error) {
			return eachRow(in, func(int) (float64, error) { return rand.Float64(), nil })
		}))
	random.Traits = Volatile
	return []*Func{
		random,
		define("typeof", "typeof(value)", "The name of a value's type.", "typeof(1.5)", takes(kAny).by(func(_ Call, args []table.Type) (Bound, error) {
			return always(textValue(args[0].String())).bound(kText.Type(), args...), nil
		})),
		define("hash", "hash(value, …)", "A well-mixed number made from the values; the same one that DuckDB makes. Lists, structs and intervals are not supported.",
			"hash(42) % 100", takes(kAny).andMore(kAny).by(hashRule)),
	}
}

// The constants of DuckDB's hash function.
const (
	hashMultiplier = 0xd6e8feb86659fd93
	hashOfNull     = 0xbf58476d1ce4e5b9
	textHashSeed   = 0xe17a1465
	textHashFactor = 0xc6a4a7935bd1e995
)

func stir(x uint64) uint64 { return (x ^ x>>32) * hashMultiplier }

func hashWord(x uint64) uint64 {
	x = stir(stir(x))
	return x ^ x>>32
}

func hashText(text string) uint64 {
	hash := textHashSeed ^ uint64(len(text))*textHashFactor
	for chunk := range slices.Chunk([]byte(text), 8) {
		for i, b := range chunk {
			hash ^= uint64(b) << (8 * i)
		}
		hash *= hashMultiplier
	}
	return hashWord(hash)
}

func hashRule(_ Call, args []table.Type) (Bound, error) {
	if at := slices.IndexFunc(args, func(t table.Type) bool { return t.Kind >= kInterval }); at >= 0 {
		return Bound{}, unsupported("hash of the type %s", args[at])
	}
	return body(func(in batch) (*table.Column, error) {
		hashes := make([]table.Int128, in.rows)
		for _, arg := range in.args {
			hashAt := hasher(arg)
			for i := range hashes {
				hash := uint64(hashOfNull)
				if !arg.IsNull(i) {
					hash = hashAt(i)
				}
				hashes[i].Lo = stir(hashes[i].Lo) ^ hash
			}
		}
		return table.New(in.result, hashes, nil), nil
	}).bound(table.UBigInt.Type(), args...), nil
}

// hasher hashes the bits that DuckDB would store.
func hasher(c *table.Column) func(row int) uint64 {
	const int32Digits = 9
	switch t := c.Type(); {
	case t.Kind == kText:
		return func(i int) uint64 { return hashText(c.Text().At(i)) }
	case t.Kind == kBool:
		return func(i int) uint64 { return hashWord(uint64(oneIf(c.Bools()[i]))) }
	case t.IsFloat():
		return func(i int) uint64 { return hashWord(floatBits(c.Floats()[i], t.Kind)) }
	case t.Kind == table.HugeInt, t.Kind == table.UBigInt, t.Width > narrowDigits:
		values := c.Wides()
		return func(i int) uint64 { return hashWord(values[i].Lo) ^ hashWord(uint64(values[i].Hi)) }
	case t.Kind == kBigInt, t.Kind >= kTime, t.Width > int32Digits:
		values := c.Ints()
		return func(i int) uint64 { return hashWord(uint64(values[i])) }
	}
	values := c.Ints()
	return func(i int) uint64 { return hashWord(uint64(uint32(values[i]))) }
}

// floatBits gives equal values, such as the two zeros, the same bits.
func floatBits(x float64, kind table.Kind) uint64 {
	const quietNaN = 0x7ff8 << 48
	if x == 0 {
		return 0
	} else if math.IsNaN(x) {
		x = math.Float64frombits(quietNaN)
	}
	if kind == table.Float {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}
