package sparkfn

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

const hashSeed = 42

// hasher hashes bytes, given the hash of what came before them.
type hasher func(bytes []byte, seed int64) int64

func murmurHasher(bytes []byte, seed int64) int64 { return int64(int32(murmur(bytes, uint32(seed)))) }

func xxHasher(bytes []byte, seed int64) int64 {
	digest := xxhash.NewWithSeed(uint64(seed))
	_, _ = digest.Write(bytes) // it never fails
	return int64(digest.Sum64())
}

func hashRules() []Rule {
	return []Rule{
		{Names: "hash", Params: "any, any*", Build: hashAll(integer, murmurHasher)},
		{Names: "xxhash64", Params: "any, any*", Build: hashAll(long, xxHasher)},
		simple("md5", "string", text, "md5(#1)"),
		simple("sha1, sha", "string", text, "sha1(#1)"),
		{Names: "sha2", Params: "string, int", Build: func(c *Call) Value {
			if size := c.fixed(1, "length"); size == nil || size.Ints()[0] != 0 && size.Ints()[0] != 256 {
				c.unsupported("sha2 of a length other than 256")
			}
			return c.strict(text.OrNull(true), "sha256(#1)")
		}},
		computed("crc32", "string", long, "!crc32", func(args []*table.Column, row int) (int64, bool, error) {
			return int64(crc32.ChecksumIEEE([]byte(args[0].String(row)))), true, nil
		}),
	}
}

func hashAll(result spark.Type, hash hasher) func(*Call) Value {
	return func(c *Call) Value {
		for _, arg := range c.Args {
			c.checkHashable(arg.Type)
		}
		return c.kernel(result, c.Name, func(rows int, args []*table.Column) (*table.Column, error) {
			values := make([]int64, rows)
			for row := range values {
				values[row] = hashSeed
				for _, arg := range args {
					values[row] = hash.of(arg, row, values[row])
				}
			}
			return table.New(result.Storage(), values, nil), nil
		}, "!Spark's hashes", c.Args...)
	}
}

func (c *Call) checkHashable(t spark.Type) {
	if t.Kind == table.Interval || t.Width > narrowDigits || t.Vector {
		c.unsupported("%s of the type %s", c.Name, t)
	}
	for _, field := range t.Fields {
		c.checkHashable(field.Type)
	}
}

// of hashes a value by the bytes that Spark holds it in. A NULL changes nothing.
func (hash hasher) of(column *table.Column, row int, seed int64) int64 {
	four := func(n uint32) int64 { return hash(binary.LittleEndian.AppendUint32(nil, n), seed) }
	eight := func(n uint64) int64 { return hash(binary.LittleEndian.AppendUint64(nil, n), seed) }
	if column.IsNull(row) {
		return seed
	}
	switch column.Type().Kind {
	case table.Varchar:
		return hash([]byte(column.String(row)), seed)
	case table.Boolean:
		return four(map[bool]uint32{true: 1}[column.Bools()[row]])
	case table.Float:
		return four(math.Float32bits(float32(canonical(column.Floats()[row]))))
	case table.Double:
		return eight(math.Float64bits(canonical(column.Floats()[row])))
	case table.BigInt, table.Timestamp, table.Decimal:
		return eight(uint64(column.Ints()[row]))
	case table.List:
		for lists, item := column.Lists(), column.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			seed = hash.of(lists.Items, int(item), seed)
		}
	case table.Struct:
		for _, field := range column.Fields() {
			seed = hash.of(field, row, seed)
		}
	default:
		return four(uint32(column.Ints()[row]))
	}
	return seed
}

// canonical gives the two zeros one form, and every NaN Java's.
func canonical(x float64) float64 {
	const javaNaN = 0x7ff8 << 48
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		return math.Float64frombits(javaNaN)
	}
	return x
}

// murmur is 32-bit MurmurHash3 as Spark has it: each byte after the last whole word counts as a word, with its sign.
func murmur(bytes []byte, h uint32) uint32 {
	for rest := bytes; len(rest) > 0; {
		word, size := uint32(int8(rest[0])), 1
		if len(rest) >= 4 {
			word, size = binary.LittleEndian.Uint32(rest), 4
		}
		h ^= bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
		h, rest = bits.RotateLeft32(h, 13)*5+0xe6546b64, rest[size:]
	}
	h ^= uint32(len(bytes))
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
