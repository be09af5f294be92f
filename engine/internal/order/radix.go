package order

import (
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

const (
	digitBits   = 11  // a pass writes to this many bits' worth of places, which the cache can hold
	onePassBits = 13  // a key this short is still worth a single, wider pass
	fewWords    = 24  // are quicker insertion-sorted
	packBlock   = 512 // rows packed at a time
)

// sorter is one sort. A word holds key bits at its top and the row number in
// its lowest rowBits.
type sorter struct {
	Sorted
	pool    par.Pool
	lanes   []lane
	levels  []Level // of each bit of the whole key
	rowBits int
}

func newSorter(pool par.Pool, n int, lanes []lane) *sorter {
	s := &sorter{pool: pool, lanes: lanes, rowBits: bits.Len(uint(n))}
	s.Rows, s.Breaks = make([]int32, n), make([]Level, n)
	for _, l := range lanes {
		s.levels = append(s.levels, slices.Repeat([]Level{l.level}, l.bits)...)
	}
	return s
}

// sort deals the rows into buckets by their first digit, and then finishes each
// bucket while it is in the cache.
func (s *sorter) sort() Sorted {
	n := len(s.Rows)
	digit := min(len(s.levels), digitBits)
	if len(s.levels) <= onePassBits {
		digit = len(s.levels)
	}
	if n <= s.pool.Grain() {
		digit = 0
	}
	words, starts := s.deal(digit)

	type bucket struct{ lo, hi int }
	var tasks [][]bucket
	taskStart, previous := -s.pool.Grain(), -1
	for value := range 1 << digit {
		lo, hi := int(starts[value]), int(starts[value+1])
		if lo == hi {
			continue
		}
		if previous >= 0 {
			s.Breaks[lo] = s.levels[digit-bits.Len(uint(value^previous))]
		}
		if lo-taskStart >= s.pool.Grain() {
			tasks, taskStart = append(tasks, nil), lo
		}
		tasks[len(tasks)-1], previous = append(tasks[len(tasks)-1], bucket{lo, hi}), value
	}
	par.Each(len(tasks), func(task int) {
		w, cancelled := worker{sorter: s}, s.pool.Err() != nil
		for _, b := range tasks[task] {
			if digit < len(s.levels) && !cancelled {
				w.finish(words[b.lo:b.hi], b.lo, 0)
				continue
			}
			for i := b.lo; i < b.hi; i++ {
				s.Rows[i] = int32(words[i] & lowBits(s.rowBits))
			}
			for i := b.lo + 1; i < b.hi; i++ {
				s.Breaks[i] = Same
			}
		}
	})
	return s.Sorted
}

// deal packs every row and orders the words by their first digit. It returns
// where the words of each digit start.
func (s *sorter) deal(digit int) (words []uint64, starts []int32) {
	n, shift := len(s.Rows), 64-digit
	packed, shares := make([]uint64, n), s.pool.Shares(n)
	next := make([][]int32, len(shares))
	par.Each(len(shares), func(i int) {
		w, counts := worker{sorter: s}, make([]int32, 1<<digit)
		for lo := shares[i].Lo; lo < shares[i].Hi; lo += packBlock {
			hi := min(lo+packBlock, shares[i].Hi)
			for row := lo; row < hi; row++ {
				s.Rows[row] = int32(row)
			}
			w.pack(packed[lo:hi], s.Rows[lo:hi], 0)
			for _, word := range packed[lo:hi] {
				counts[word>>shift]++
			}
		}
		next[i] = counts
	})
	starts = make([]int32, 1<<digit+1)
	for value := range 1 << digit {
		at := starts[value]
		for _, counts := range next {
			at, counts[value] = at+counts[value], at
		}
		starts[value+1] = at
	}
	if digit == 0 {
		return packed, starts
	}
	words = make([]uint64, n)
	par.Each(len(shares), func(i int) { scatter(words, packed[shares[i].Lo:shares[i].Hi], next[i], 0, shift) })
	return words, starts
}

func scatter(to, words []uint64, next []int32, base uint64, shift int) {
	for _, word := range words {
		value := (word - base) >> (shift & 63)
		to[next[value]] = word
		next[value]++
	}
}

// worker is one goroutine's scratch space.
type worker struct {
	*sorter
	codes, spare []uint64
	counts       []int32 // a stack, one slice per level of recursion
}

// pack fills words with the rows' key bits from a bit on, and their numbers.
func (w *worker) pack(words []uint64, rows []int32, from int) {
	for i, row := range rows {
		words[i] = uint64(row)
	}
	w.codes = slices.Grow(w.codes[:0], len(rows))
	codes, end, laneStart := w.codes[:len(rows)], from+64-w.rowBits, 0
	for i := range w.lanes {
		l := &w.lanes[i]
		lo, hi := max(laneStart, from), min(laneStart+l.bits, end)
		if laneStart += l.bits; lo >= hi {
			continue
		}
		l.load(codes, rows)
		if l.nulls != nil {
			for i, row := range rows {
				codes[i] &= l.nulls[row>>6]>>(row&63)&1 - 1
			}
		}
		flip, drop, mask, shift := l.flip, (laneStart-hi)&63, lowBits(hi-lo), (64-(hi-from))&63
		for i, code := range codes {
			words[i] |= (code ^ flip) >> drop & mask << shift
		}
	}
}

// finish sorts words, which hold the key from a bit on, into the positions from
// at on. The break at the first position is the caller's.
func (w *worker) finish(words []uint64, at, from int) {
	w.spare = slices.Grow(w.spare[:0], len(words))
	w.sortWords(words, w.spare[:len(words)], 0)
	rows, breaks, levels := w.Rows[at:at+len(words)], w.Breaks[at:at+len(words)], w.levels[from:]
	rowMask, rest, runStart := lowBits(w.rowBits), from+64-w.rowBits, 0
	refine := func(lo, hi int) {
		w.pack(words[lo:hi], rows[lo:hi], rest)
		w.finish(words[lo:hi], at+lo, rest)
	}
	hasRest, previous := rest < len(w.levels), words[0]
	rows[0] = int32(previous & rowMask)
	for i := 1; i < len(words); i++ {
		differs := (words[i] ^ previous) &^ rowMask
		previous = words[i]
		rows[i] = int32(previous & rowMask)
		if differs == 0 {
			breaks[i] = Same
			continue
		}
		breaks[i] = levels[bits.LeadingZeros64(differs)]
		if hasRest && i-runStart > 1 {
			refine(runStart, i)
		}
		runStart = i
	}
	if hasRest && len(words)-runStart > 1 {
		refine(runStart, len(words))
	}
}

// sortWords is a most-significant-digit radix sort that fits each digit to the
// range of the words, so that skew and long keys cost few passes.
func (w *worker) sortWords(words, spare []uint64, depth int) {
	if len(words) <= fewWords {
		insertionSort(words, words)
		return
	}
	least, greatest := words[0], words[0]
	for _, word := range words {
		least, greatest = min(least, word), max(greatest, word)
	}
	keyEnd := max(64-len(w.levels), w.rowBits) // the lowest bit that can hold a key
	base := least &^ lowBits(keyEnd)
	span := bits.Len64((greatest - base) >> keyEnd)
	if span == 0 {
		return
	}
	digit := min(span, digitBits+1, bits.Len(uint(len(words)))+1)
	shift := keyEnd + span - digit
	size := int((greatest-base)>>shift) + 1
	w.counts = append(w.counts[:depth], make([]int32, size)...)
	next := w.counts[depth:]
	for _, word := range words {
		next[(word-base)>>(shift&63)]++
	}
	var at, largest int32
	for value, count := range next {
		next[value], at, largest = at, at+count, max(largest, count)
	}
	scatter(spare, words, next, base, shift)
	if digit == span {
		copy(words, spare)
		return
	}
	if largest > fewWords {
		lo := int32(0)
		for _, hi := range next {
			if hi-lo > fewWords {
				w.sortWords(spare[lo:hi], words[lo:hi], depth+size)
			}
			lo = hi
		}
	}
	insertionSort(words, spare)
}

// insertionSort sorts from into to, which may be the same slice.
func insertionSort(to, from []uint64) {
	for i, word := range from {
		for ; i > 0 && to[i-1] > word; i-- {
			to[i] = to[i-1]
		}
		to[i] = word
	}
}
