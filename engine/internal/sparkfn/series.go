package sparkfn

import (
	"encoding/binary"
	"math"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// These functions give each row the next value of a series, as Spark does when all the rows are in one partition.

func seriesRules() []Rule {
	return []Rule{
		{Names: "rand, random", Params: "long?", Build: random("random()", (*xorShift).uniform)},
		{Names: "randn", Params: "long?", Build: random("sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())", (*xorShift).normal)},
		{Names: "monotonically_increasing_id", Build: func(c *Call) Value {
			return series(c, long, "Spark's numbering of rows", table.Sequence[int64])
		}},
		simple("SPARK_PARTITION_ID", "", integer, "0"),
	}
}

func series[T table.Scalar](c *Call, result spark.Type, lacks string, values func(rows int) []T) Value {
	kernel := func(rows int, _ []*table.Column) (*table.Column, error) {
		return table.New(result.Storage(), values(rows), nil), nil
	}
	return Value{Type: result, Expr: c.Series(c.Name, result.Storage(), kernel), SQL: c.Name + "(" + names(c.Args) + ")", Lacks: lacks}
}

func random(unseeded string, next func(*xorShift) float64) func(*Call) Value {
	return func(c *Call) Value {
		if len(c.Args) == 0 {
			return c.sql(double, unseeded)
		}
		var seed int64
		if given := c.fixed(0, "seed"); given != nil {
			seed = given.Ints()[0]
		}
		return series(c, double, "Spark's random numbers for a seed", func(rows int) []float64 {
			generator, values := newXorShift(seed), make([]float64, rows)
			for i := range values {
				values[i] = next(generator)
			}
			return values
		})
	}
}

// xorShift is Spark's generator, under the methods of java.util.Random.
type xorShift struct {
	state    uint64
	spare    float64 // normal values come in pairs
	hasSpare bool
}

func newXorShift(seed int64) *xorShift {
	const scalaArraySeed = 0x3c074a61
	bytes := binary.BigEndian.AppendUint64(nil, uint64(seed))
	low := murmur(bytes, scalaArraySeed)
	return &xorShift{state: uint64(murmur(bytes, low))<<32 | uint64(low)}
}

func (g *xorShift) bits(n int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<n - 1)
}

func (g *xorShift) uniform() float64 { return float64(g.bits(26)<<27+g.bits(27)) / (1 << 53) }

// normal is Marsaglia's polar method.
func (g *xorShift) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := float64(x*x) + float64(y*y); square > 0 && square < 1 {
			factor := math.Sqrt(-2 * log(square) / square)
			g.spare = y * factor
			return x * factor
		}
	}
}
