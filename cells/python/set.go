package python

import (
	"math/bits"
	"slices"
)

// Set is a set or a frozenset; [Interp.Collect] gives its items. Its table
// grows and probes as CPython's does, because programs print sets of numbers in
// that order.
type Set struct {
	table        []setSlot
	live, filled int
	finger       int // where pop looks next
	frozen       bool
}

type setSlot struct {
	hash       int
	key        Value
	live, dead bool
}

const (
	minSetTable  = 8
	linearProbes = 9
)

func emptySet(frozen bool) *Set { return &Set{table: make([]setSlot, minSetTable), frozen: frozen} }

// NewSet gives set(iterable).
func (in *Interp) NewSet(iterable Value) *Set {
	in.Spend(minSetTable)
	return emptySet(false).update(in, iterable)
}

// foldedSet is the frozenset that CPython's compiler makes of constants, and then makes again.
func (in *Interp) foldedSet(items Tuple) *Set { return in.NewSet(Tuple(in.Collect(in.NewSet(items)))) }

// asSet gives a set, or the keys or items of a dict as one, or else nil.
func (in *Interp) asSet(v Value) *Set {
	if view, ok := v.(*dictView); ok && view.class != dictValuesType {
		return in.NewSet(view)
	}
	s, _ := v.(*Set)
	return s
}

// Type implements [Object].
func (s *Set) Type() *Type { return pick(s.frozen, FrozenSetType, SetType) }

// Len implements [Sized].
func (s *Set) Len() int { return s.live }

// probe gives the slot that holds key, or the one where it belongs.
func (s *Set) probe(in *Interp, hash int, key Value) *setSlot {
	mask, perturb := uint(len(s.table)-1), uint(hash)
	var free *setSlot
	for i := perturb & mask; ; i = (i*5 + 1 + perturb) & mask {
		for j := range pick[uint](i+linearProbes <= mask, linearProbes+1, 1) {
			switch slot := &s.table[i+j]; {
			case slot.dead:
				free = slot
			case !slot.live:
				return pick(free == nil, slot, free)
			case slot.hash == hash && in.same(slot.key, key):
				return slot
			}
		}
		in.Spend(1)
		perturb >>= 5
	}
}

func (s *Set) slot(in *Interp, key Value) *setSlot {
	if inner, ok := key.(*Set); ok {
		return s.probe(in, inner.contentHash(), key)
	}
	return s.probe(in, in.Hash(key), key)
}

func (s *Set) add(in *Interp, key Value) {
	hash := in.Hash(key)
	slot := s.probe(in, hash, key)
	if slot.live {
		return
	}
	reused := slot.dead
	*slot = setSlot{hash: hash, key: key, live: true}
	if s.live++; !reused {
		if s.filled++; s.filled*5 >= (len(s.table)-1)*3 {
			s.resize(in, s.roomy())
		}
	}
}

func (s *Set) roomy() int { return s.live * pick(s.live > 50000, 2, 4) }

func (s *Set) resize(in *Interp, atLeast int) {
	checkItems(s.live)
	in.Spend(2 * atLeast)
	old := s.table
	s.table, s.filled = make([]setSlot, max(minSetTable, 1<<bits.Len(uint(atLeast)))), s.live
	for _, slot := range old {
		if slot.live {
			*s.probe(in, slot.hash, Absent) = slot
		}
	}
}

func (s *Set) discard(in *Interp, key Value) bool {
	slot := s.slot(in, key)
	found := slot.live
	if found {
		*slot = setSlot{dead: true}
		s.live--
	}
	return found
}

// presized reports whether CPython knows how many items v will add.
func presized(v Value) bool {
	t := TypeOf(v)
	return t == SetType || t == FrozenSetType || t == DictType
}

func (s *Set) update(in *Interp, from Value) *Set {
	if presized(from) {
		if n := in.Len(from); (s.filled+n)*5 >= (len(s.table)-1)*3 {
			s.resize(in, (s.live+n)*2)
		}
	}
	if other, ok := from.(*Set); ok && s.filled == 0 && len(s.table) == len(other.table) && other.filled == other.live {
		in.Spend(len(s.table))
		s.table, s.live, s.filled = slices.Clone(other.table), other.live, other.live
		return s
	}
	for key := range in.Each(from) {
		s.add(in, key)
	}
	return s
}

func (s *Set) clone(in *Interp) *Set { return emptySet(s.frozen).update(in, s) }

func (s *Set) union(in *Interp, other Value) *Set { return s.clone(in).update(in, other) }

func (s *Set) intersection(in *Interp, other Value) *Set {
	result := emptySet(s.frozen)
	if o, ok := other.(*Set); ok && o == s {
		return s.clone(in)
	} else if ok && o.live > s.live {
		s, other = o, s
	}
	for key := range in.Each(other) {
		if s.Contains(in, key) {
			result.add(in, key)
		}
	}
	return result
}

func (s *Set) difference(in *Interp, other Value) *Set {
	if !presized(other) || s.live>>2 > in.Len(other) {
		return s.clone(in).subtract(in, other)
	}
	result := emptySet(s.frozen)
	for key := range in.Each(s) {
		if !in.Contains(other, key) {
			result.add(in, key)
		}
	}
	return result
}

func (s *Set) subtract(in *Interp, other Value) *Set {
	for _, key := range in.Collect(other) {
		s.discard(in, key)
	}
	if s.filled-s.live > (len(s.table)-1)/4 {
		s.resize(in, s.roomy())
	}
	return s
}

func (s *Set) toggle(in *Interp, other Value) *Set {
	if !presized(other) {
		other = in.NewSet(other)
	}
	for _, key := range in.Collect(other) {
		if !s.discard(in, key) {
			s.add(in, key)
		}
	}
	return s
}

func (s *Set) symmetricDifference(in *Interp, other Value) *Set {
	return emptySet(s.frozen).update(in, other).toggle(in, s)
}

func (s *Set) intersect(in *Interp, other Value) *Set {
	*s = *s.intersection(in, other)
	return s
}

type setOperation = func(s *Set, in *Interp, other Value) *Set

var (
	setOperations = map[Op]setOperation{"|": (*Set).union, "&": (*Set).intersection, "-": (*Set).difference, "^": (*Set).symmetricDifference}
	setUpdates    = map[Op]setOperation{"|": (*Set).update, "&": (*Set).intersect, "-": (*Set).subtract, "^": (*Set).toggle}
)

func (s *Set) within(in *Interp, other *Set) bool {
	for key := range in.Each(s) {
		if !other.Contains(in, key) {
			return false
		}
	}
	return true
}

func (s *Set) compare(in *Interp, op Op, other *Set) bool {
	switch op {
	case "!=":
		return !s.compare(in, "==", other)
	case ">", ">=":
		return other.compare(in, mirrored[op], s)
	}
	return Ordered(op, s.live-other.live) && s.within(in, other)
}

// Contains implements [Container].
func (s *Set) Contains(in *Interp, key Value) bool { return s.slot(in, key).live }

// Iter implements [Iterable].
func (s *Set) Iter(in *Interp) Next {
	i, size := 0, s.live
	in.Spend(len(s.table) / bytesPerStep)
	return func() (Value, bool) {
		if s.live != size {
			Raise(RuntimeError, "Set changed size during iteration")
		}
		for i < len(s.table) {
			if i++; s.table[i-1].live {
				return s.table[i-1].key, true
			}
		}
		return nil, false
	}
}

// Hash implements [Hasher].
func (s *Set) Hash(in *Interp) int {
	if in.Spend(len(s.table)); !s.frozen {
		Raise(TypeError, "unhashable type: 'set'")
	}
	return s.contentHash()
}

func (s *Set) contentHash() int {
	h := uint(s.live+1) * 1927868237
	for _, slot := range s.table {
		if x := uint(slot.hash); slot.live {
			h ^= (x ^ 89869747 ^ x<<16) * 3644798167
		}
	}
	return int((h^h>>11^h>>25)*69069 + 907133923)
}

// Repr implements [Reprer].
func (s *Set) Repr(in *Interp) string {
	if s.live == 0 {
		return s.Type().Name + "()"
	}
	text := "{" + in.Reprs(in.Collect(s)) + "}"
	return pick(s.frozen, "frozenset("+text+")", text)
}

func (s *Set) pop(in *Interp) Value {
	if s.live == 0 {
		Raise(KeyError, "pop from an empty set")
	}
	for !s.table[s.finger&(len(s.table)-1)].live {
		s.finger++
	}
	key := s.table[s.finger&(len(s.table)-1)].key
	s.discard(in, key)
	return key
}

func setMethod(declaration string, body func(s *Set, in *Interp, a []Value) Value) *Builtin {
	return Def(declaration, func(in *Interp, a []Value) Value { return body(a[0].(*Set), in, a[1:]) })
}

// foldSets declares a method that applies first to one argument, and rest to each further one.
func foldSets(name string, first, rest setOperation, inPlace bool) *Builtin {
	return setMethod(name+"(self, /, *others)", func(s *Set, in *Interp, a []Value) Value {
		others := a[0].(Tuple)
		if len(others) == 0 {
			s = s.clone(in)
		}
		for i, other := range others {
			s = pick(i == 0, first, rest)(s, in, other)
		}
		return pick[Value](inPlace, nil, s)
	})
}

var frozenSetMethods = []*Builtin{
	foldSets("union", (*Set).union, (*Set).update, false),
	foldSets("intersection", (*Set).intersection, (*Set).intersection, false),
	foldSets("difference", (*Set).difference, (*Set).subtract, false),
	setMethod("symmetric_difference(self, other, /)", func(s *Set, in *Interp, a []Value) Value { return s.symmetricDifference(in, a[0]) }),
	setMethod("issubset(self, other, /)", func(s *Set, in *Interp, a []Value) Value { return s.within(in, in.NewSet(a[0])) }),
	setMethod("issuperset(self, other, /)", func(s *Set, in *Interp, a []Value) Value { return in.NewSet(a[0]).within(in, s) }),
	setMethod("isdisjoint(self, other, /)", func(s *Set, in *Interp, a []Value) Value { return s.intersection(in, a[0]).live == 0 }),
	setMethod("copy(self)", func(s *Set, in *Interp, _ []Value) Value { return s.clone(in) }),
}

var setMethods = append([]*Builtin{
	foldSets("update", (*Set).update, (*Set).update, true),
	foldSets("intersection_update", (*Set).intersect, (*Set).intersect, true),
	foldSets("difference_update", (*Set).subtract, (*Set).subtract, true),
	foldSets("symmetric_difference_update", (*Set).toggle, (*Set).toggle, true),
	setMethod("add(self, key, /)", func(s *Set, in *Interp, a []Value) Value {
		s.add(in, a[0])
		return nil
	}),
	setMethod("discard(self, key, /)", func(s *Set, in *Interp, a []Value) Value {
		s.discard(in, a[0])
		return nil
	}),
	setMethod("remove(self, key, /)", func(s *Set, in *Interp, a []Value) Value {
		if !s.discard(in, a[0]) {
			raiseKeyError(a[0])
		}
		return nil
	}),
	setMethod("pop(self)", func(s *Set, in *Interp, _ []Value) Value { return s.pop(in) }),
	setMethod("clear(self)", func(s *Set, _ *Interp, _ []Value) Value {
		*s = *emptySet(false)
		return nil
	}),
}, frozenSetMethods...)
