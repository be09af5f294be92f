package order

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// drawn is a column, and how two of its rows compare if neither is NULL.
type drawn struct {
	column  *table.Column
	compare func(a, b int32) int
}

func draw[T table.Scalar](random *rand.Rand, rows int, kind table.Kind, next func() T, compare func(a, b T) int) drawn {
	pool := make([]T, 1+random.IntN(1+rows)>>random.IntN(10))
	for i := range pool {
		pool[i] = next()
	}
	values, nulls, hasNulls := make([]T, rows), table.NewBitmap(rows), random.IntN(2) == 0
	for row := range values {
		if values[row] = pool[random.IntN(len(pool))]; hasNulls && random.IntN(5) == 0 {
			nulls.Set(row)
		}
	}
	return drawn{table.New(kind.Type(), values, nulls), func(a, b int32) int { return compare(values[a], values[b]) }}
}

func drawColumn(random *rand.Rand, rows int) drawn {
	shift := random.IntN(64) * random.IntN(2)
	integer := func() int64 { return int64(random.Uint64()) >> shift }
	switch random.IntN(6) {
	case 4: // short decimals, and now and then a neighbour of one
		unit := math.Pow10(random.IntN(8))
		return draw(random, rows, table.Double, func() float64 {
			value := float64(integer()>>40) / unit
			if random.IntN(300) == 0 {
				return math.Nextafter(value, 1)
			}
			return value
		}, cmp.Compare)
	case 0:
		return draw(random, rows, table.BigInt, integer, cmp.Compare)
	case 1:
		return draw(random, rows, table.HugeInt, func() table.Int128 { return table.Int128{Hi: integer(), Lo: random.Uint64()} },
			func(a, b table.Int128) int { return a.Big().Cmp(b.Big()) })
	case 2:
		return draw(random, rows, table.Double, func() float64 {
			return []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), random.NormFloat64(), math.Float64frombits(random.Uint64())}[random.IntN(8)]
		}, func(a, b float64) int {
			return cmp.Or(table.OneIf(math.IsNaN(a))-table.OneIf(math.IsNaN(b)), cmp.Compare(a, b))
		})
	case 3:
		return draw(random, rows, table.Boolean, func() bool { return random.IntN(2) == 0 }, func(a, b bool) int { return table.OneIf(a) - table.OneIf(b) })
	}
	return draw(random, rows, table.Varchar, func() (text string) {
		for range random.IntN(7) {
			text += []string{"a", "b", "\x00", "é", "a shared stretch"}[random.IntN(5)]
		}
		return text
	}, strings.Compare)
}

func TestSortAgreesWithAStableComparisonSort(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows := random.IntN(6000) >> random.IntN(10)
		keys, columns := make([]Key, random.IntN(5)), []drawn{}
		for i := range keys {
			columns = append(columns, drawColumn(random, rows))
			keys[i] = Key{Column: columns[i].column, Desc: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0}
			if keys[i].Level = Level(random.IntN(2)); i > 0 {
				keys[i].Level = min(keys[i].Level+keys[i-1].Level, TieBreak)
			}
		}
		compare := func(a, b int32) (int, Level) {
			for i, key := range keys {
				aNull, bNull := key.Column.IsNull(int(a)), key.Column.IsNull(int(b))
				c := (table.OneIf(aNull) - table.OneIf(bNull)) * (1 - 2*table.OneIf(key.NullsFirst))
				if !aNull && !bNull {
					c = columns[i].compare(a, b) * (1 - 2*table.OneIf(key.Desc))
				}
				if c != 0 {
					return c, key.Level
				}
			}
			return 0, Same
		}
		want := Sorted{Rows: table.Sequence[int32](rows), Breaks: make([]Level, rows)}
		slices.SortFunc(want.Rows, func(a, b int32) int {
			c, _ := compare(a, b)
			return cmp.Or(c, cmp.Compare(a, b))
		})
		for at := 1; at < rows; at++ {
			_, want.Breaks[at] = compare(want.Rows[at-1], want.Rows[at])
		}
		for _, grain := range []int{0, 1, 300} {
			if got := Sort(par.New(t.Context(), grain), rows, keys...); !slices.Equal(got.Rows, want.Rows) || !slices.Equal(got.Breaks, want.Breaks) {
				t.Fatalf("seed %d, grain %d: %d rows by %d keys are sorted or cut wrongly", seed, grain, rows, len(keys))
			}
		}
	}
}

func TestCodesOrderRowsAsTheirValuesDo(t *testing.T) {
	for seed := range uint64(200) {
		d := drawColumn(rand.New(rand.NewPCG(seed, 1)), 100)
		codes := Codes(par.New(t.Context(), 1), d.column)
		for a := range int32(100) {
			for b := range a {
				if !d.column.IsNull(int(a)) && !d.column.IsNull(int(b)) && cmp.Compare(codes[a], codes[b]) != d.compare(a, b) {
					t.Fatalf("seed %d: %q has the code %d and %q has %d", seed, d.column.String(int(a)), codes[a], d.column.String(int(b)), codes[b])
				}
			}
		}
	}
}

func TestHeadsAndNumbersAgreeWithTheFullSort(t *testing.T) {
	tookHeads, tookNumbers := 0, 0
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 2))
		rows, k, pool := 2+random.IntN(3000), 1+random.IntN(4), par.New(t.Context(), 1+random.IntN(64))
		var keys []Key
		for _, level := range []Level{Partition, Peer, Peer, TieBreak} {
			if random.IntN(4) > 0 {
				keys = append(keys, Key{drawColumn(random, rows).column, random.IntN(2) == 0, random.IntN(2) == 0, level})
			}
		}
		full := Sort(par.Pool{}, rows, keys...)
		if numbering := Number(pool, rows, keys...); numbering != nil {
			tookNumbers++
			for at := 1; at < rows; at++ {
				if cmp.Compare(numbering.Of[full.Rows[at]], numbering.Of[full.Rows[at-1]]) != table.OneIf(full.Breaks[at] != Same) {
					t.Fatalf("seed %d: the numbers do not follow the order at %d", seed, at)
				}
			}
		}
		heads, positions, ok := Heads(pool, rows, k, keys...)
		if !ok {
			continue
		}
		tookHeads += table.OneIf(len(positions) < rows)
		next, group := 0, 0
		for at, differs := range full.Breaks {
			group = (group + table.OneIf(differs == Peer)) * table.OneIf(differs != Partition)
			if next < len(positions) && int(positions[next]) == at && heads.Rows[next] == full.Rows[at] && heads.Breaks[next] == differs {
				next++
			} else if group < k {
				t.Fatalf("seed %d: position %d is in group %d of its partition, and not among the first %d", seed, at, group, k)
			}
		}
		if next < len(positions) {
			t.Fatalf("seed %d: head %d is not in its place", seed, next)
		}
	}
	if tookHeads < 50 || tookNumbers < 50 {
		t.Errorf("only %d draws took heads and %d numbers", tookHeads, tookNumbers)
	}
}
