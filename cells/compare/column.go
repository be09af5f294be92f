package compare

import (
	"hash/maphash"
	"math"
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	leftSide = iota
	rightSide
)

// column is one column of both tables.
type column struct {
	sides  [2]*table.Column
	equal  func(left, right int) bool
	hashes func() [2]hasher // made on first use: tables that are equal in place need none

	leftCodes func() []int
}

// hasher hashes a row, with floats rounded to a grid. Equal values hash alike, unless they straddle a grid line.
type hasher func(row int, g grid) uint64

func newColumn(a, b *table.Column) column {
	return column{
		sides:     [2]*table.Column{a, b},
		equal:     equality(a, b, true),
		leftCodes: sync.OnceValue(func() []int { return codesIn(a, b) }),
		hashes: sync.OnceValue(func() [2]hasher {
			seed := maphash.MakeSeed()
			return [2]hasher{newHasher(a, b, seed), newHasher(b, a, seed)}
		}),
	}
}

// codesIn gives the code that a has for each text of b, or -1. It is nil unless the columns hold few texts many times.
func codesIn(a, b *table.Column) []int {
	if a.Type().Layout() != table.TextLayout || len(a.Text().Dict)+len(b.Text().Dict) > a.Len()/8 {
		return nil
	}
	known := make(map[string]int, len(a.Text().Dict))
	for code, text := range a.Text().Dict {
		known[text] = code + 1
	}
	codes := make([]int, len(b.Text().Dict))
	for code, text := range b.Text().Dict {
		codes[code] = known[text] - 1
	}
	return codes
}

// addHashes mixes the values of some rows of one side into their hashes.
func (c column) addHashes(hashes []uint64, side int, rows []int32, g grid) {
	if c.holdsInts() && c.sides[side].Nulls() == nil {
		values := c.sides[side].Ints()
		for i, row := range rows {
			hashes[i] = mix(hashes[i], uint64(values[row]))
		}
		return
	}
	hash := c.hashes()[side]
	for i, row := range rows {
		hashes[i] = mix(hashes[i], hash(int(row), g))
	}
}

func (c column) holdsInts() bool {
	return c.sides[leftSide].Type().Layout() == table.IntLayout && !c.sides[leftSide].IsWide() && !c.sides[rightSide].IsWide()
}

// pair is a row of each side, and the place that its caller has for it.
type pair struct{ left, right, place int32 }

// doubtful appends to rest the pairs that are not plainly equal. Its loops make no call, so their cache misses overlap.
func (c column) doubtful(rest, pairs []pair) []pair {
	switch a, b := c.sides[leftSide], c.sides[rightSide]; {
	case c.holdsInts():
		rest = unlike(rest, a.Ints(), b.Ints(), pairs)
	case a.Type().IsFloat():
		rest = unlike(rest, a.Floats(), b.Floats(), pairs)
	case c.leftCodes() != nil:
		left, right, leftCodes := a.Text().Codes, b.Text().Codes, c.leftCodes()
		for _, p := range pairs {
			if int(left[p.left]) != leftCodes[right[p.right]] {
				rest = append(rest, p)
			}
		}
	default:
		return append(rest, pairs...)
	}
	if left, right := c.sides[leftSide].Nulls(), c.sides[rightSide].Nulls(); left != nil || right != nil {
		for _, p := range pairs {
			if left.Has(int(p.left)) != right.Has(int(p.right)) {
				rest = append(rest, p)
			}
		}
	}
	return rest
}

func unlike[T int64 | float64](rest []pair, left, right []T, pairs []pair) []pair {
	for _, p := range pairs {
		if left[p.left] != right[p.right] {
			rest = append(rest, p)
		}
	}
	return rest
}

func hasFloats(typ table.Type) bool {
	return typ.IsFloat() || slices.ContainsFunc(typ.Fields, func(f table.Field) bool { return hasFloats(f.Type) })
}

// equality compares rows of two columns of one type.
func equality(a, b *table.Column, rounding bool) func(i, j int) bool {
	equal, aNulls, bNulls := valueEquality(a, b, rounding), a.Nulls(), b.Nulls()
	if aNulls == nil && bNulls == nil {
		return equal
	}
	return func(i, j int) bool {
		if aNull, bNull := aNulls.Has(i), bNulls.Has(j); aNull || bNull {
			return aNull == bNull
		}
		return equal(i, j)
	}
}

func valueEquality(a, b *table.Column, rounding bool) func(i, j int) bool {
	switch a.Type().Layout() {
	case table.BoolLayout:
		return exactly(a.Bools(), b.Bools())
	case table.IntervalLayout:
		return exactly(a.Intervals(), b.Intervals())
	case table.TextLayout:
		x, y := a.Text(), b.Text()
		return func(i, j int) bool { return x.At(i) == y.At(j) }
	case table.FloatLayout:
		x, y, within := a.Floats(), b.Floats(), tolerance{}
		if rounding {
			within = toleranceOf(a, b)
		}
		return func(i, j int) bool { return x[i] == y[j] || within.allows(x[i], y[j]) }
	case table.ListLayout:
		x, y := a.Lists(), b.Lists()
		items := equality(x.Items, y.Items, rounding)
		return func(i, j int) bool {
			p, q := x.Extents[i], y.Extents[j]
			return p.Hi-p.Lo == q.Hi-q.Lo &&
				everyRow(int(p.Hi-p.Lo), func(k, _ int) bool { return items(int(p.Lo)+k, int(q.Lo)+k) })
		}
	case table.StructLayout:
		var fields []func(i, j int) bool
		for k, field := range a.Fields() {
			fields = append(fields, equality(field, b.Fields()[k], rounding))
		}
		return func(i, j int) bool { return everyRow(len(fields), func(k, _ int) bool { return fields[k](i, j) }) }
	default:
		if a.IsWide() || b.IsWide() {
			return exactly(a.Wides(), b.Wides())
		}
		return exactly(a.Ints(), b.Ints())
	}
}

func exactly[T comparable](a, b []T) func(i, j int) bool {
	return func(i, j int) bool { return a[i] == b[j] }
}

// mix folds a value into a hash.
func mix(hash, value uint64) uint64 {
	hash = (hash*0x9E3779B97F4A7C15 + value + 1) * 0xBF58476D1CE4E5B9
	hash = (hash ^ hash>>32) * 0x94D049BB133111EB
	return hash ^ hash>>29
}

const nullHash = 0xD6E8FEB86659FD93

// newHasher hashes c in a way that suits the column that it is compared with.
func newHasher(c, other *table.Column, seed maphash.Seed) hasher {
	hash, nulls := valueHasher(c, other, seed), c.Nulls()
	if nulls == nil {
		return hash
	}
	return func(row int, g grid) uint64 {
		if nulls.Has(row) {
			return nullHash
		}
		return hash(row, g)
	}
}

func valueHasher(c, other *table.Column, seed maphash.Seed) hasher {
	switch c.Type().Layout() {
	case table.BoolLayout:
		return hashExactly(c.Bools(), seed)
	case table.IntervalLayout:
		return hashExactly(c.Intervals(), seed)
	case table.TextLayout:
		text := c.Text()
		hashes := make([]uint64, len(text.Dict))
		for code, value := range text.Dict {
			hashes[code] = maphash.String(seed, value)
		}
		return func(row int, _ grid) uint64 { return hashes[text.Codes[row]] }
	case table.FloatLayout:
		values, noise := c.Floats(), toleranceOf(c, other).absolute
		return func(row int, g grid) uint64 { return g.cell(values[row], noise) }
	case table.ListLayout:
		lists := c.Lists()
		items := newHasher(lists.Items, other.Lists().Items, seed)
		return func(row int, g grid) (hash uint64) {
			for item := lists.Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
				hash = mix(hash, items(int(item), g))
			}
			return hash
		}
	case table.StructLayout:
		var fields []hasher
		for k, field := range c.Fields() {
			fields = append(fields, newHasher(field, other.Fields()[k], seed))
		}
		return func(row int, g grid) (hash uint64) {
			for _, field := range fields {
				hash = mix(hash, field(row, g))
			}
			return hash
		}
	default:
		if c.IsWide() || other.IsWide() {
			return hashExactly(c.Wides(), seed)
		}
		values := c.Ints()
		return func(row int, _ grid) uint64 { return uint64(values[row]) }
	}
}

func hashExactly[T comparable](values []T, seed maphash.Seed) hasher {
	return func(row int, _ grid) uint64 { return maphash.Comparable(seed, values[row]) }
}

// The limits of rounding; docs/verdicts.md gives the reasons.
const (
	doubleTolerance = 1e-9
	floatTolerance  = 1e-5
	noiseShare      = 1e-3  // noise near zero is this share of the tolerance at the column's largest value,
	noiseCeiling    = 1e-3  // but no more than this, so that one huge value does not excuse the small ones
	residueLeast    = 1e-20 // a column whose largest value lies between these two holds only
	residueMost     = 1e-10 // what is left when ordinary numbers cancel
	sortingBlur     = 1e-12
)

// tolerance is how far apart two floats may be. The zero value allows nothing, but all NaNs are equal.
type tolerance struct{ relative, absolute float64 }

func toleranceOf(a, b *table.Column) tolerance {
	t := tolerance{relative: doubleTolerance}
	if a.Type().Kind == table.Float {
		t.relative = floatTolerance
	}
	left, right := largest(a), largest(b)
	scale, least := max(left, right), residueLeast
	if min(left, right) == 0 {
		least *= least // where one engine finds zero, the other's residue may have been squared, as by regr_r2
	}
	if t.absolute = min(scale*t.relative*noiseShare, noiseCeiling); least < scale && scale < residueMost {
		t.absolute = 2 * scale
	}
	return t
}

// largest is the greatest finite magnitude in a column.
func largest(c *table.Column) (most float64) {
	for row, value := range c.Floats() {
		if value = math.Abs(value); value > most && value <= math.MaxFloat64 && !c.IsNull(row) {
			most = value
		}
	}
	return most
}

func (t tolerance) allows(a, b float64) bool {
	gap := math.Abs(a - b)
	if gap <= math.MaxFloat64 {
		return gap <= t.absolute || gap <= t.relative*max(math.Abs(a), math.Abs(b))
	}
	return a == b || math.IsNaN(a) && math.IsNaN(b)
}

// grid rounds floats for hashing.
type grid struct {
	bits   uint    // of the mantissa that are kept; 0 ignores floats
	noises float64 // if not 0, first round to a multiple of this many times the column's noise
}

// grids go from fine to coarse. Their lines fall in different places, so two values
// that one grid parts are very likely to meet in the next.
var grids = [...]grid{{bits: 31}, {bits: 24}, {bits: 20, noises: 1}, {bits: 17, noises: 37}, {bits: 10, noises: 1021}, {}}

func (g grid) cell(value, noise float64) uint64 {
	if step := g.noises * noise; step > 0 {
		value = math.Round(value / step)
	}
	switch {
	case g.bits == 0 || value == 0:
		return 0
	case math.IsNaN(value):
		return math.MaxUint64
	}
	dropped := 52 - g.bits
	return (math.Float64bits(value) + 1<<(dropped-1)) >> dropped
}
