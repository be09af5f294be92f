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

// join deals the keys into buckets by their top bits, so that each bucket's hash table stays in the cache.
func join(k keys) joined {
	const bucketKeys = 4096
	bucketBits := bits.Len(uint(len(k[rightSide]) / bucketKeys))
	var sides [2]buckets
	both(len(k[leftSide]), func(side int) { sides[side] = deal(k[side], bucketBits) })
	matches := make([]int32, len(k[leftSide]))
	var halves [2]bucketJoiner
	both(len(matches), func(half int) {
		for bucket := half; bucket < 1<<bucketBits; bucket += 2 {
			halves[half].join(sides[leftSide].at(bucket), sides[rightSide].at(bucket), matches)
		}
	})
	return joined{matches, halves[0].pairs + halves[1].pairs, !halves[0].repeats && !halves[1].repeats}
}

// numbered is a key, and its place among those of its side.
type numbered struct {
	key   uint64
	place int32
}

type buckets struct {
	items  []numbered
	starts []int32
}

func (b buckets) at(bucket int) []numbered { return b.items[b.starts[bucket]:b.starts[bucket+1]] }

func deal(keys []uint64, bucketBits int) buckets {
	b, shift := buckets{make([]numbered, len(keys)), make([]int32, 1<<bucketBits+1)}, (63-bucketBits)&63
	for _, key := range keys {
		b.starts[key>>1>>shift+1]++
	}
	for bucket := range 1 << bucketBits {
		b.starts[bucket+1] += b.starts[bucket]
	}
	next := slices.Clone(b.starts)
	for place, key := range keys {
		at := &next[key>>1>>shift]
		b.items[*at] = numbered{key, int32(place)}
		*at++
	}
	return b
}

type bucketJoiner struct {
	heads   index[int32]
	next    []int32
	pairs   int
	repeats bool
}

func (j *bucketJoiner) join(left, right []numbered, matches []int32) {
	if len(j.next) < len(right)+1 {
		j.heads, j.next = newIndex[int32](2*len(right)), make([]int32, 2*len(right)+1)
	}
	// Equal right keys form a chain, numbered from 1 and ending in -1.
	heads, next, pairs := j.heads[:1<<bits.Len(uint(3*len(right)/2+1))], j.next, 0
	clear(heads)
	for i := len(right) - 1; i >= 0; i-- {
		head := heads.add(right[i].key)
		if next[i] = -1; *head != 0 {
			next[i], j.repeats = *head, true
		}
		*head = int32(i) + 1
	}
	for _, item := range left {
		head := &heads.find(item.key).value
		if matches[item.place] = -1; *head > 0 {
			matches[item.place], *head = right[*head-1].place, next[*head-1]
			pairs++
		}
	}
	j.pairs += pairs
}
