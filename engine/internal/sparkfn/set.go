package sparkfn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// These aggregates keep their values in hash tables, whose order shows in their results.

func setRules() []Rule {
	return []Rule{
		{Names: "collect_set", Params: "any", Build: collectSet},
		{Names: "mode", Params: "any?, bool?", Within: true, Build: mode},
		{Names: "approx_count_distinct", Params: "any, double?", Build: func(c *Call) Value {
			if c.checkHashable(c.Args[0].Type); len(c.Args) > 1 && c.Args[1].Name != "0.05" {
				c.unsupported("approx_count_distinct with an error other than 0.05")
			}
			v := c.framed(long, Framed{Name: c.Name, Func: like(c.Name, long, estimateDistinct), Args: c.Args[:1]})
			v.Lacks = "Spark's estimate of a count"
			return v.named("%s(%s)", c.Name, c.Args[0].Name)
		}},
	}
}

// tally counts the values of a frame by their ranks.
type tally struct {
	counts  map[int32]int
	firsts  []int32 // a row for each value, in the order of arrival
	leaders []int32 // a row for each of the most frequent values
	most    int     // their count
	settled bool    // the last row brought no new value
}

func tallying(in *window.Input) (ranks []int32, add func(t *tally, row int)) {
	ranks, _ = order.Sort(in.Pool, in.Rows, order.Key{Column: in.Args[0]}).Ranks()
	return ranks, func(t *tally, row int) {
		if t.counts == nil {
			t.counts = map[int32]int{}
		}
		t.counts[ranks[row]]++
		if count := t.counts[ranks[row]]; count > t.most {
			t.most, t.leaders = count, append(t.leaders[:0], int32(row))
		} else if count == t.most {
			t.leaders = append(t.leaders, int32(row))
		}
		if t.settled = t.counts[ranks[row]] > 1; !t.settled {
			t.firsts = append(t.firsts, int32(row))
		}
	}
}

func hasKnownHash(t spark.Type) bool {
	return t.IsAtomic() && t.Kind != table.Decimal && t.Kind != table.Interval
}

// javaHash is the hashCode of a value as Spark holds it. Scala's own hash gives a number the same code in every type that holds it.
func javaHash(column *table.Column, row int, isScala bool) uint32 {
	folded := func(n uint64) uint32 { return uint32(n ^ n>>32) }
	whole := func(n int64) uint32 {
		if kind := column.Type().Kind; n == int64(int32(n)) && (isScala || kind != table.BigInt && kind != table.Timestamp) {
			return uint32(n)
		}
		return folded(uint64(n))
	}
	switch column.Type().Layout() {
	case table.TextLayout:
		return murmur([]byte(column.String(row)), hashSeed)
	case table.BoolLayout:
		return map[bool]uint32{true: 1231, false: 1237}[column.Bools()[row]]
	case table.FloatLayout:
		switch x := canonical(column.Floats()[row]); {
		case isScala && x == float64(saturated(x)):
			return whole(saturated(x))
		case column.Type().Kind == table.Float, isScala && x == float64(float32(x)):
			return math.Float32bits(float32(x))
		default:
			return folded(math.Float64bits(x))
		}
	}
	return whole(column.Ints()[row])
}

func collectSet(c *Call) Value {
	v := c.Args[0]
	result := spark.Array(v.Type.NotNull())
	f := like("list", result, func(in *window.Input, _ fn.FramedKernel) (*table.Column, error) {
		return listSets(in, hasKnownHash(v.Type))
	})
	set := c.sql(result, "coalesce(#1, [])", c.framed(result, Framed{Name: "list", Func: f, Args: c.Args, Only: c.known(v), Distinct: true}))
	inOrder := set
	if inOrder.Lacks, inOrder.AnyOrder = "the order of collect_set", &set; hasKnownHash(v.Type) {
		return inOrder
	}
	unknown := diag.Unsupportedf(diag.Span{}, "the order of collect_set for the type %s", v.Type).Hintf("Put sort_array or size straight around it.")
	return c.unless(inOrder, unknown, "len(#1) > 1", set)
}

// listSets lists each frame's values as Scala's mutable.HashSet does: by bucket, and within one by hash.
func listSets(in *window.Input, byHash bool) (*table.Column, error) {
	var (
		_, add  = tallying(in)
		picks   []int32
		extents = make([]table.Extent, in.Frames.Len())
		hashes  = make([]uint32, in.Rows)
		last    *int32 // with the next two, what tells that a frame has the set of the one before
		count   int
		buckets uint32
	)
	for row := 0; byHash && row < in.Rows; row++ {
		hashes[row] = javaHash(in.Args[0], row, true)
		hashes[row] ^= hashes[row] >> 16
	}
	err := replay(in, oneByOne(in, add), func(frame int, t *tally) error {
		// The table doubles before a value is tried that could fill three quarters of it, even one that it holds.
		size, tried := uint32(16), len(t.firsts)
		if t.settled && in.Layout != nil {
			tried++
		}
		for 4*tried >= 3*int(size) {
			size *= 2
		}
		switch {
		case len(t.firsts) == 0:
			last = nil
		case &t.firsts[0] == last && len(t.firsts) == count && size == buckets:
			extents[frame] = extents[frame-1]
		default:
			last, count, buckets = &t.firsts[0], len(t.firsts), size
			extents[frame], picks = table.Extent{Lo: int32(len(picks)), Hi: int32(len(picks) + count)}, append(picks, t.firsts...)
			slices.SortStableFunc(picks[extents[frame].Lo:], func(a, b int32) int {
				return cmp.Or(cmp.Compare(hashes[a]%size, hashes[b]%size), cmp.Compare(int32(hashes[a]), int32(hashes[b])))
			})
		}
		return fn.CheckListSize(int64(len(picks)))
	})
	return table.NewLists(table.Lists{Extents: extents, Items: in.Args[0].Take(picks)}, nil), err
}

func mode(c *Call) Value {
	side := 0 // which of the most frequent values is wanted: the least, the greatest, or any
	switch {
	case len(c.Within) == 1 && len(c.Args) == 0:
		c.Args, side = []Value{c.Within[0].Value}, map[bool]int{true: 1, false: -1}[c.Within[0].Item.Direction == syntax.Descending]
	case c.Within != nil || len(c.Args) == 0 || c.Distinct:
		c.unsupported("this form of mode")
	case c.setting(1, "deterministic") != nil && c.setting(1, "deterministic").Bools()[0]:
		side = -1
	}
	v := c.Args[0]
	name := map[int]string{-1: "mode() WITHIN GROUP (ORDER BY %s DESC)", 0: "mode(%s)", 1: "mode() WITHIN GROUP (ORDER BY %s)"}[side]
	if v.Type.Kind == table.Null {
		v.Type = integer
	}
	f := like("mode", v.Type, func(in *window.Input, _ fn.FramedKernel) (*table.Column, error) { return modes(in, side, v.Type) })
	most := c.framed(c.Args[0].Type.OrNull(true), Framed{Name: "mode", Func: f, Args: []Value{v}, Variant: name})
	most.Lacks = "Spark's choice among values that are equally frequent"
	return most.named(name, v.Name)
}

func modes(in *window.Input, side int, t spark.Type) (*table.Column, error) {
	ranks, add := tallying(in)
	picks := slices.Repeat([]int32{-1}, in.Frames.Len())
	const mostTried = 1 << 25 // values, in breaking all the ties
	tried := 0
	err := replay(in, oneByOne(in, add), func(frame int, seen *tally) error {
		if seen.firsts == nil {
			return in.Pool.Err()
		}
		if frame > 0 && in.Frames.Outer(frame) == in.Frames.Outer(frame-1) {
			picks[frame] = picks[frame-1]
			return nil
		}
		isRarer := func(row int32) bool { return seen.counts[ranks[row]] < seen.most }
		tied := seen.leaders
		if len(tied) > 1 {
			if tried += len(seen.firsts); tried > mostTried {
				return tooMuchWork()
			}
		}
		if len(tied) > 1 && side == 0 {
			if !hasKnownHash(t) {
				return diag.Unsupportedf(diag.Span{}, "mode's choice among equally frequent values of the type %s", t).Hintf("Write mode(x, true) to get the least.")
			}
			tied = slices.DeleteFunc(probed(in.Args[0], seen.firsts, in.Layout == nil), isRarer)
		}
		picks[frame] = slices.MaxFunc(tied, func(a, b int32) int { return side * cmp.Compare(ranks[a], ranks[b]) })
		return in.Pool.Err()
	})
	return in.Args[0].Take(picks), err
}

// probed gives the order in which Spark's OpenHashMap holds some values. A group's map is copied twice before it is read.
func probed(column *table.Column, rows []int32, grouped bool) []int32 {
	const none, load = -1, 0.7
	isFree := func(row int32) bool { return row == none }
	put := func(slots []int32, row int32) {
		mask := len(slots) - 1
		at := int(murmurWord(javaHash(column, int(row), false))) & mask
		for step := 1; slots[at] != none; step++ {
			at = (at + step) & mask
		}
		slots[at] = row
	}
	for range map[bool]int{true: 3, false: 1}[grouped] {
		slots := slices.Repeat([]int32{none}, 64)
		for i, row := range rows {
			if put(slots, row); i+1 > int(load*float64(len(slots))) {
				held := slices.DeleteFunc(slots, isFree)
				slots = slices.Repeat([]int32{none}, 2*len(slots))
				for _, row := range held {
					put(slots, row)
				}
			}
		}
		rows = slices.DeleteFunc(slots, isFree)
	}
	return rows
}

func murmurWord(n uint32) uint32 {
	return murmur([]byte{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)}, 0)
}

// estimateDistinct is HyperLogLog++ in its first stage, which counts the registers that no value has reached.
func estimateDistinct(in *window.Input, _ fn.FramedKernel) (*table.Column, error) {
	const indexBits, registers, stageEnd = 9, 1 << 9, 400
	counts := make([]int64, in.Frames.Len())
	err := replay(in, oneByOne(in, func(reached *[registers / 64]uint64, row int) {
		register := uint64(hasher(xxHasher).of(in.Args[0], row, hashSeed)) >> (64 - indexBits)
		reached[register/64] |= 1 << (register % 64)
	}), func(frame int, reached *[registers / 64]uint64) error {
		empty := registers
		for _, word := range reached {
			empty -= bits.OnesCount64(word)
		}
		estimate := registers * math.Log(registers/float64(empty))
		if counts[frame] = int64(math.Round(min(estimate, stageEnd))); estimate > stageEnd {
			return diag.Unsupportedf(diag.Span{}, "approx_count_distinct of more than about %d values", stageEnd).Hintf("Use count(DISTINCT x), or size(collect_set(x)) over a window.")
		}
		return nil
	})
	return table.New(long.Storage(), counts, nil), err
}
