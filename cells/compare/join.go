package compare

import (
	"math/bits"
	"slices"
)

// index is a hash table whose keys are already hashes. It has a fixed size, and is several times as fast as a map.
type index[V comparable] []slot[V]

// A slot is unused while its value is zero.
type slot[V comparable] struct {
	key   uint64
	value V
}

func newIndex[V comparable](keys int) index[V] { return make(index[V], 1<<bits.Len(uint(keys*3/2+1))) }

func (x index[V]) find(key uint64) *slot[V] {
	var unused V
	for at := key; ; at++ {
		if s := &x[at&uint64(len(x)-1)]; s.value == unused || s.key == key {
			return s
		}
	}
}

// add claims a slot for key. The caller must make its value non-zero.
func (x index[V]) add(key uint64) *V {
	s := x.find(key)
	s.key = key
	return &s.value
}

// joined matches left keys with equal right keys, first with first.
type joined struct {
	matches []int32 // for each left key, a right key or -1
	pairs   int
	unique  bool // no right key is repeated
}

func join(k keys) joined {
	// Equal right keys form a chain, numbered from 1 and ending in -1.
	heads, next := newIndex[int32](len(k[rightSide])), make([]int32, len(k[rightSide]))
	j := joined{matches: make([]int32, len(k[leftSide])), unique: true}
	for i, key := range slices.Backward(k[rightSide]) {
		head := heads.add(key)
		if next[i] = -1; *head != 0 {
			next[i], j.unique = *head, false
		}
		*head = int32(i) + 1
	}
	for i, key := range k[leftSide] {
		head := &heads.find(key).value
		if j.matches[i] = -1; *head > 0 {
			j.matches[i], *head = *head-1, next[*head-1]
			j.pairs++
		}
	}
	return j
}
