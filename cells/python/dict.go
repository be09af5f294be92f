package python

import (
	"iter"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// Dict is a dict. Its zero value is empty.
type Dict struct {
	entries []entry // in order of insertion; a deleted one has the key Absent
	table   []int32 // open addressing: an index into entries plus one
	filled  int     // the slots of table that are taken
	first   int     // no live entry comes before it
	live    int
}

type entry struct {
	hash       int
	key, value Value
}

// Type implements [Object].
func (*Dict) Type() *Type { return DictType }

// Len implements [Sized].
func (d *Dict) Len() int { return d.live }

// find gives the slot of table that holds key, or the empty one where it belongs.
func (d *Dict) find(in *Interp, hash int, key Value) int {
	mask := uint(len(d.table) - 1)
	for i := uint(hash) * 0x9E3779B97F4A7C15 >> 32 & mask; ; i = (i + 1) & mask {
		at := int(d.table[i])
		if at == 0 || at <= len(d.entries) && d.entries[at-1].hash == hash && d.entries[at-1].key != Absent && in.same(d.entries[at-1].key, key) {
			return int(i)
		}
		in.Spend(1)
	}
}

func (d *Dict) lookup(in *Interp, key Value) *entry {
	hash := in.Hash(key)
	if d.live > 0 {
		if at := d.table[d.find(in, hash, key)]; at > 0 {
			return &d.entries[at-1]
		}
	}
	return nil
}

// Get gives d[key].
func (d *Dict) Get(in *Interp, key Value) (Value, bool) {
	if e := d.lookup(in, key); e != nil {
		return e.value, true
	}
	return nil, false
}

// Set assigns d[key].
func (d *Dict) Set(in *Interp, key, value Value) {
	hash := in.Hash(key)
	if 3*d.filled >= 2*len(d.table) {
		d.rebuild(in)
	}
	slot := d.find(in, hash, key)
	if at := d.table[slot]; at > 0 {
		d.entries[at-1].value = value
		return
	}
	d.entries = append(d.entries, entry{hash, key, value})
	d.table[slot] = int32(len(d.entries))
	d.live++
	d.filled++
	checkItems(d.live)
}

func (d *Dict) rebuild(in *Interp) {
	in.Spend(4 + 2*d.live)
	d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return e.key == Absent })
	d.table, d.filled, d.first = make([]int32, 1<<bits.Len(uint(2*d.live+4))), d.live, 0
	for i, e := range d.entries {
		d.table[d.find(in, e.hash, Absent)] = int32(i + 1)
	}
}

// Delete removes a key and gives the value that it had.
func (d *Dict) Delete(in *Interp, key Value) (Value, bool) {
	e := d.lookup(in, key)
	if e == nil {
		return nil, false
	}
	value := e.value
	d.remove(e)
	return value, true
}

func (d *Dict) remove(e *entry) {
	e.key, e.value = Absent, nil
	d.live--
}

// PopItem removes the newest or the oldest key, and gives it with its value.
func (d *Dict) PopItem(newest bool) Tuple {
	if d.live == 0 {
		Raise(KeyError, "popitem(): dictionary is empty")
	}
	for d.entries[d.first].key == Absent {
		d.first++
	}
	for d.entries[len(d.entries)-1].key == Absent {
		d.entries = d.entries[:len(d.entries)-1]
	}
	e := &d.entries[pick(newest, len(d.entries)-1, d.first)]
	item := Tuple{e.key, e.value}
	d.remove(e)
	return item
}

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; i < len(d.entries); i++ { //nolint:intrange // the body may change the dict
			if e := d.entries[i]; e.key != Absent && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Update adds the items of a dict, or of an iterable of pairs.
func (d *Dict) Update(in *Interp, from Value) *Dict {
	if other, ok := Plain(from).(*Dict); ok {
		in.Spend(other.live)
		for key, value := range other.All() {
			d.Set(in, key, value)
		}
		return d
	}
	for i, item := range in.Collect(from) {
		if in.tryIter(item) == nil {
			Raise(TypeError, "cannot convert dictionary update sequence element #%d to a sequence", i)
		}
		pair := in.Collect(item)
		if len(pair) != 2 {
			Raise(ValueError, "dictionary update sequence element #%d has length %d; 2 is required", i, len(pair))
		}
		d.Set(in, pair[0], pair[1])
	}
	return d
}

// Item implements [Indexer].
func (d *Dict) Item(in *Interp, key Value) Value {
	v, ok := d.Get(in, key)
	if !ok {
		raiseKeyError(key)
	}
	return v
}

func raiseKeyError(key Value) { panic(&Exception{Class: KeyError, Args: Tuple{key}}) }

// SetItem implements [ItemSetter].
func (d *Dict) SetItem(in *Interp, key, v Value) { d.Set(in, key, v) }

// Contains implements [Container].
func (d *Dict) Contains(in *Interp, key Value) bool { return d.lookup(in, key) != nil }

// Iter implements [Iterable].
func (d *Dict) Iter(in *Interp) Next { return (&dictView{d, dictKeysType}).Iter(in) }

var (
	dictKeysType   = &Type{Name: "dict_keys", Lacks: "isdisjoint mapping"}
	dictValuesType = &Type{Name: "dict_values", Lacks: "mapping"}
	dictItemsType  = &Type{Name: "dict_items", Lacks: "isdisjoint mapping"}
)

// dictView is the result of keys(), values() or items().
type dictView struct {
	dict  *Dict
	class *Type
}

func (v *dictView) Type() *Type { return v.class }
func (v *dictView) Len() int    { return v.dict.live }

func (v *dictView) Repr(in *Interp) string {
	return v.class.Name + "([" + in.Reprs(in.Collect(v)) + "])"
}

func (v *dictView) Contains(in *Interp, x Value) bool {
	if v.class == dictKeysType {
		return v.dict.Contains(in, x)
	}
	return in.find(in.Collect(v), x) >= 0
}

func (v *dictView) Iter(*Interp) Next {
	d, i, size, seen := v.dict, v.dict.first, v.dict.live, 0
	return func() (Value, bool) {
		if d.live != size {
			Raise(RuntimeError, "dictionary changed size during iteration")
		}
		for i < len(d.entries) {
			e := &d.entries[i]
			if i++; e.key == Absent {
				continue
			}
			if seen++; seen > size {
				Raise(RuntimeError, "dictionary keys changed during iteration")
			}
			switch v.class {
			case dictKeysType:
				return e.key, true
			case dictValuesType:
				return e.value, true
			}
			return Tuple{e.key, e.value}, true
		}
		return nil, false
	}
}

const hashModulus = 1<<61 - 1

// Hash gives hash(v). For None, numbers and tuples of them it is CPython's
// own, because that decides the order of a set.
func (in *Interp) Hash(v Value) int {
	switch v := v.(type) {
	case nil:
		return 0xfca86420
	case string:
		in.Spend(len(v) / bytesPerStep)
		h := uint(14695981039346656037)
		for i := range len(v) {
			h = (h ^ uint(v[i])) * 1099511628211
		}
		return int(h)
	case int:
		return pick(v%hashModulus == -1, -2, v%hashModulus)
	case bool:
		return pick(v, 1, 0)
	case *big.Int:
		return HashRat(new(big.Rat).SetInt(v))
	case float64:
		switch {
		case math.IsNaN(v):
			Refuse("NaN as a key of a dict or a set") // CPython tells NaNs apart by their address
		case math.IsInf(v, 0):
			return pick(v > 0, 314159, -314159)
		}
		fraction, exponent := math.Frexp(math.Abs(v))
		m, turn := uint(fraction*(1<<53)), uint(((exponent-53)%61+61)%61)
		h := int(m<<turn&hashModulus | m>>(61-turn))
		return in.Hash(pick(v < 0, -h, h))
	case Hasher:
		return v.Hash(in)
	case TupleLike:
		return in.Hash(v.Tuple())
	case Tuple:
		in.Descend()
		h := uint(2870177450012600261)
		for _, item := range v {
			h = bits.RotateLeft(h+uint(in.Hash(item))*14029467366897019727, 31) * 11400714785074694791
		}
		in.Ascend()
		in.Spend(len(v))
		return int(h + (uint(len(v)) ^ (2870177450012600261 ^ 3527539)))
	case *List, *Dict, *dictView, DictLike, Comparer, Slice:
		Raise(TypeError, "unhashable type: '%s'", TypeName(v))
	}
	return in.Hash(NameOf(v))
}

// HashRat gives the hash that all numbers equal to r share.
func HashRat(r *big.Rat) int {
	modulus := big.NewInt(hashModulus)
	h := new(big.Int).ModInverse(r.Denom(), modulus)
	n := int(h.Rem(h.Mul(h, r.Num()), modulus).Int64())
	return pick(n == -1, -2, n)
}
