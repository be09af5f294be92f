package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// A lane is one field of the packed key: an unsigned code of a few bits for each
// row, ordered as the rows should be. A key takes one lane or several.
type lane struct {
	bits  int
	level Level
	flip  uint64                                      // all ones to reverse the order
	nulls table.Bitmap                                // rows whose code is 0, whatever put gives
	put   func(words []uint64, rows []int32, f field) // adds each row's code to its word
}

// appendLanes encodes a key. A lane on which all rows agree is left out.
func appendLanes(pool par.Pool, lanes []lane, key Key) []lane {
	column := key.Column
	if column.IsConst() {
		return lanes
	}
	nulls := column.Nulls()
	if nulls != nil {
		lanes = append(lanes, lane{bits: 1, level: key.Level, flip: allOnes(key.NullsFirst), put: func(words []uint64, rows []int32, f field) {
			for i, row := range rows {
				words[i] |= f.of(nulls.Bit(int(row)))
			}
		}})
	}
	var values []lane
	switch column.Type().Layout() {
	case table.IntLayout:
		values = exactLanes(pool, column)
	case table.BoolLayout:
		values = []lane{boolLane(column.Bools())}
	case table.FloatLayout:
		values = []lane{floatLane(pool, column.Floats(), nulls)}
	case table.TextLayout:
		values = []lane{textLane(pool, column.Text())}
	case table.IntervalLayout:
		values = exactLanes(pool, lengths(pool, column))
	case table.ListLayout:
		values = []lane{textLane(pool, listsAsText(pool, column.Lists()))}
	case table.StructLayout:
		for _, field := range column.Fields() {
			// Inside a struct NULL is the greatest value.
			lanes = appendLanes(pool, lanes, Key{field.WithNulls(nulls), key.Desc, key.Desc, key.Level})
		}
	}
	for _, l := range values {
		if l.bits > 0 {
			l.level, l.flip, l.nulls = key.Level, allOnes(key.Desc), nulls
			lanes = append(lanes, l)
		}
	}
	return lanes
}

func allOnes(set bool) uint64 {
	if set {
		return math.MaxUint64
	}
	return 0
}

func exactLanes(pool par.Pool, column *table.Column) []lane {
	if !column.IsWide() {
		return []lane{intLane(pool, column.Ints(), column.Nulls())}
	}
	high, low := make([]int64, column.Len()), make([]int64, column.Len())
	for i, value := range column.Wides() {
		high[i], low[i] = value.Hi, int64(value.Lo)^math.MinInt64
	}
	return []lane{intLane(pool, high, column.Nulls()), intLane(pool, low, column.Nulls())}
}

// lengths is a column of integers that order as intervals do.
func lengths(pool par.Pool, column *table.Column) *table.Column {
	const mostDays, mostMicros = 1 << 25, 1 << 62 // together they fit 64 bits
	intervals, narrow := column.Intervals(), make([]int64, column.Len())
	_, overflowed := extremes(pool, len(narrow), func(lo, hi int) (_, overflowed int64) {
		for i, interval := range intervals[lo:hi] {
			days := int64(interval.Months)*30 + int64(interval.Days)
			if narrow[lo+i] = days*table.MicrosPerDay + interval.Micros; max(days, -days) > mostDays || interval.Micros > mostMicros || interval.Micros < -mostMicros {
				overflowed = 1
			}
		}
		return 0, overflowed
	})
	if overflowed == 0 {
		return table.New(table.HugeInt.Type(), narrow, column.Nulls())
	}
	wide := make([]table.Int128, len(intervals))
	for i, interval := range intervals {
		wide[i] = interval.Length()
	}
	return table.New(table.HugeInt.Type(), wide, column.Nulls())
}

// extremes merges the least and greatest values that scan finds in each chunk.
func extremes(pool par.Pool, n int, scan func(lo, hi int) (least, greatest int64)) (least, greatest int64) {
	if n <= pool.Grain() {
		return scan(0, n)
	}
	shares := pool.Shares(n)
	lows, highs := make([]int64, len(shares)), make([]int64, len(shares))
	par.Each(len(shares), func(i int) { lows[i], highs[i] = scan(shares[i].Lo, shares[i].Hi) })
	return slices.Min(lows), slices.Max(highs)
}

// Extremes gives the least and the greatest of the values that are not NULL.
// If there are none, least is above greatest.
func Extremes(pool par.Pool, values []int64, nulls table.Bitmap) (least, greatest int64) {
	return extremes(pool, len(values), func(lo, hi int) (least, greatest int64) {
		least, greatest = math.MaxInt64, math.MinInt64
		if nulls == nil && lo < hi {
			least, greatest = min(values[lo], values[hi-1]), max(values[lo], values[hi-1]) // so that ordered values set no records
		}
		for i, value := range values[lo:hi] {
			if (value < least || value > greatest) && !nulls.Has(lo+i) {
				least, greatest = min(least, value), max(greatest, value)
			}
		}
		return least, greatest
	})
}

func spanBits(least, greatest int64) int {
	if least > greatest {
		return 0
	}
	return bits.Len64(uint64(greatest - least))
}

func intLane(pool par.Pool, values []int64, nulls table.Bitmap) lane {
	least, greatest := Extremes(pool, values, nulls)
	return lane{bits: spanBits(least, greatest), put: func(words []uint64, rows []int32, f field) {
		for i, row := range rows {
			words[i] |= f.of(uint64(values[row] - least))
		}
	}}
}

func boolLane(values []bool) lane {
	return lane{bits: 1, put: func(words []uint64, rows []int32, f field) {
		for i, row := range rows {
			words[i] |= f.of(allOnes(values[row]))
		}
	}}
}

// floatCode orders floats as SQL does: NaN above infinity, and both zeros alike.
func floatCode(value float64) int64 {
	code := int64(math.Float64bits(value))
	magnitude := min(code&math.MaxInt64, infinityCode+1)
	if code < 0 && magnitude <= infinityCode {
		return -magnitude
	}
	return magnitude
}

const infinityCode = 0x7ff << 52

// floatLane packs floats that are all short decimals, as measures and money are, as the integers that they stand for: a third of the bits.
func floatLane(pool par.Pool, values []float64, nulls table.Bitmap) lane {
	const sample = 64
	for _, unit := range []float64{1, 1e2, 1e4, 1e6} {
		if len(values) <= pool.Grain() {
			break
		}
		scan := func(lo, hi int) (least, greatest int64) { return scaledExtremes(values, nulls, unit, lo, hi) }
		if _, greatest := scan(0, min(sample, len(values))); greatest == notScaled {
			continue
		}
		if least, greatest := extremes(pool, len(values), scan); greatest != notScaled {
			return lane{bits: spanBits(least, greatest), put: func(words []uint64, rows []int32, f field) {
				for i, row := range rows {
					words[i] |= f.of(uint64(scaled(values[row], unit) - least))
				}
			}}
		}
	}
	return bitsLane(pool, values, nulls)
}

const notScaled = math.MaxInt64

// Adding rounder to a float below 2⁵¹ rounds it, and leaves the whole number in the sum's low bits.
const rounder = 3 << 51

func scaled(value, unit float64) int64 {
	return int64(math.Float64bits(float64(value*unit)+rounder) - math.Float64bits(rounder))
}

// scaledExtremes gives the extremes of some floats as whole numbers of a unit's parts. The greatest is notScaled if some float is no such number.
func scaledExtremes(values []float64, nulls table.Bitmap, unit float64, lo, hi int) (least, greatest int64) {
	const exact = 1 << 50
	least, greatest = math.MaxInt64, math.MinInt64
	for i, value := range values[lo:hi] {
		code := scaled(value, unit)
		if isExact := float64(code)/unit == value; (!isExact || code < least || code > greatest) && !nulls.Has(lo+i) {
			if !isExact || code > exact || code < -exact {
				return least, notScaled
			}
			least, greatest = min(least, code), max(greatest, code)
		}
	}
	return least, greatest
}

func bitsLane(pool par.Pool, values []float64, nulls table.Bitmap) lane {
	least, greatest := extremes(pool, len(values), func(lo, hi int) (least, greatest int64) {
		least, greatest = math.MaxInt64, math.MinInt64
		for i, value := range values[lo:hi] {
			if code := floatCode(value); (code < least || code > greatest) && !nulls.Has(lo+i) {
				least, greatest = min(least, code), max(greatest, code)
			}
		}
		return least, greatest
	})
	return lane{bits: spanBits(least, greatest), put: func(words []uint64, rows []int32, f field) {
		for i, row := range rows {
			words[i] |= f.of(uint64(floatCode(values[row]) - least))
		}
	}}
}

// Codes gives each row of a column a number that orders it among the rows of
// that column. What a NULL gets is arbitrary.
func Codes(pool par.Pool, column *table.Column) []int64 {
	if column.Type().Layout() == table.IntervalLayout {
		column = lengths(pool, column)
	}
	if column.Type().Layout() == table.IntLayout && !column.IsWide() {
		return column.Ints()
	}
	codes := make([]int64, column.Len())
	if column.Type().IsFloat() {
		values := column.Floats()
		pool.For(len(codes), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				codes[i] = floatCode(values[i])
			}
		})
		return codes
	}
	ranks, _ := Sort(pool, column.Len(), Key{Column: column}).Ranks()
	for i, rank := range ranks {
		codes[i] = int64(rank)
	}
	return codes
}
