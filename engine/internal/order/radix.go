package order

import (
	"bytes"
	"math/bits"
	"runtime"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	digitBits   = 11  // a pass writes to this many bits' worth of places, which the cache can hold
	onePassBits = 13  // a key this short is still worth a single, wider pass
	packBlock   = 512 // rows packed at a time
)

// sorter is one sort. A word holds key bits at its top and the row number in its lowest rowBits.
type sorter struct {
	Sorted
	packer
	words []uint64 // at each position
}

// sortRows sorts some rows, which are in order of number and are overwritten, or all n if there are none.
func (p packer) sortRows(pool par.Pool, n int, rows []int32) Sorted {
	s := &sorter{Sorted: Sorted{Rows: rows, Breaks: make([]Level, n), pool: pool}, packer: p}
	if n > pool.Grain() && len(p.levels) > 0 {
		if rows == nil {
			s.Rows = make([]int32, n)
		}
		s.spread(par.Range{Hi: n}, 0, rows == nil)
		return s.Sorted
	}
	if rows == nil {
		s.Rows = table.Sequence[int32](n)
	}
	if len(p.levels) == 0 {
		table.Fill(s.Breaks[1:], Same)
		return s.Sorted
	}
	words := make([]uint64, n)
	s.pack(words, s.Rows, 0, p.keyBits())
	(&worker{sorter: s}).finish(words, 0, 0)
	return s.Sorted
}

// spread sorts the rows at some positions, whose keys agree before a bit. It deals them into buckets by their next digit,
// and finishes each bucket while it is in the cache. If the rows are unlisted, each position's row is its own number.
func (s *sorter) spread(positions par.Range, from int, unlisted bool) {
	digit := len(s.levels) - from
	if digit > onePassBits {
		digit = digitBits
	}
	settles := unlisted && digit == len(s.levels) // then the words need not be kept
	starts := s.deal(positions, from, digit, unlisted, settles)

	var (
		tasks               [][]par.Range
		crowded             []par.Range // buckets that would keep one core busy while the others idle
		taskStart, previous = -s.pool.Grain(), -1
		fairShare           = max(len(s.Rows)/(4*runtime.GOMAXPROCS(0)), s.pool.Grain())
	)
	for value := range 1 << digit {
		bucket := par.Range{Lo: int(starts[value]), Hi: int(starts[value+1])}
		if bucket.Lo == bucket.Hi {
			continue
		}
		if previous >= 0 {
			s.Breaks[bucket.Lo] = s.levels[from+digit-bits.Len(uint(value^previous))]
		}
		if previous = value; !settles && bucket.Hi-bucket.Lo > fairShare {
			crowded = append(crowded, bucket)
			continue
		}
		if bucket.Lo-taskStart >= s.pool.Grain() {
			tasks, taskStart = append(tasks, nil), bucket.Lo
		}
		tasks[len(tasks)-1] = append(tasks[len(tasks)-1], bucket)
	}
	par.EachWith(len(tasks), func() *worker { return &worker{sorter: s} }, func(w *worker, task int) {
		for _, bucket := range tasks[task] {
			switch {
			case settles:
				table.Fill(s.Breaks[bucket.Lo+1:bucket.Hi], Same)
			case s.pool.Err() != nil:
				s.unpack(bucket)
			default:
				w.finish(s.words[bucket.Lo:bucket.Hi], bucket.Lo, from)
			}
		}
	})
	for _, bucket := range crowded {
		if agreed := from + s.unpack(bucket); agreed < len(s.levels) && s.pool.Err() == nil {
			s.spread(bucket, agreed, false)
		} else {
			table.Fill(s.Breaks[bucket.Lo+1:bucket.Hi], Same)
		}
	}
}

// deal orders the rows' words by their first digit, or only the rows themselves. It returns where each digit starts.
// Packing the digit once to count and again to move is cheaper than keeping the words in between.
func (s *sorter) deal(positions par.Range, from, digit int, unlisted, onlyRows bool) (starts []int32) {
	shares, shift := s.pool.Shares(positions.Hi-positions.Lo), (64-digit)&63
	next := make([][]int32, len(shares))
	eachBlock := func(width int, use func(words []uint64, next []int32)) {
		par.Each(len(shares), func(i int) {
			var listed []int32
			if !unlisted {
				listed = s.Rows
			}
			share := par.Range{Lo: positions.Lo + shares[i].Lo, Hi: positions.Lo + shares[i].Hi}
			s.packBlocks(share, 1, listed, from, width, func(words []uint64) { use(words, next[i]) })
		})
	}
	for i := range next {
		next[i] = make([]int32, 1<<digit)
	}
	eachBlock(digit, func(words []uint64, counts []int32) { tally(words, counts, 0, shift) })
	starts = make([]int32, 1<<digit+1)
	starts[0] = int32(positions.Lo)
	for value := range 1 << digit {
		at := starts[value]
		for _, counts := range next {
			at, counts[value] = at+counts[value], at
		}
		starts[value+1] = at
	}
	if onlyRows {
		eachBlock(digit, func(words []uint64, next []int32) { scatter(s.Rows, words, next, 0, shift) })
		return starts
	}
	if s.words == nil {
		s.words = make([]uint64, len(s.Rows))
	}
	eachBlock(s.keyBits(), func(words []uint64, next []int32) { scatter(s.words, words, next, 0, shift) })
	return starts
}

// unpack lists the rows of some words as they lie, and counts the leading key bits on which the words agree.
func (s *sorter) unpack(positions par.Range) (agreed int) {
	words, rows, rowMask := s.words[positions.Lo:positions.Hi], s.Rows[positions.Lo:positions.Hi], lowBits(s.rowBits)
	least, _ := extremes(s.pool, len(words), func(lo, hi int) (int64, int64) {
		differs := rowMask
		for i, word := range words[lo:hi] {
			rows[lo+i], differs = int32(word&rowMask), differs|(word^words[0])
		}
		return int64(bits.LeadingZeros64(differs)), 0
	})
	return int(least)
}

// worker is one goroutine's scratch space.
type worker struct {
	*sorter
	wordSorter
	tied []int32
}

// finish sorts words, which hold the key from a bit on, into the positions from at on.
// The break at the first position is the caller's.
func (w *worker) finish(words []uint64, at, from int) {
	rest := from + w.keyBits()
	w.sortWords(words, max(64-(len(w.levels)-from), w.rowBits))
	var levels [64]Level // by the first bit at which neighbours differ
	table.Fill(levels[copy(levels[:w.keyBits()], w.levels[from:]):], Same)
	rows, breaks, rowMask := w.Rows[at:at+len(words)], w.Breaks[at:at+len(words)], lowBits(w.rowBits)
	first, previous := breaks[0], words[0]
	for i, word := range words {
		rows[i], breaks[i], previous = int32(word&rowMask), levels[bits.LeadingZeros64(word^previous|1)&63], word
	}
	if breaks[0] = first; rest < len(w.levels) {
		w.refine(words, at, rest)
	}
}

// refine sorts each run of equal words by the bits from one on. All runs are packed at once, so their cache misses overlap.
func (w *worker) refine(words []uint64, at, from int) {
	rows, breaks := w.Rows[at:at+len(words)], w.Breaks[at:at+len(words)]
	w.tied = w.tied[:0]
	for run := nextTie(breaks, 0); run.Lo < run.Hi; run = nextTie(breaks, run.Hi) {
		w.tied = append(w.tied, rows[run.Lo:run.Hi]...)
	}
	// The words are spent, so their room serves. Each run's recursion uses only its own part.
	words = words[:len(w.tied)]
	w.pack(words, w.tied, from, w.keyBits())
	for run := nextTie(breaks, 0); run.Lo < run.Hi; run = nextTie(breaks, run.Hi) {
		w.finish(words[:run.Hi-run.Lo], at+run.Lo, from)
		words = words[run.Hi-run.Lo:]
	}
}

// nextTie finds the first run of positions, from one on, whose keys are the same so far. It is empty if there is none.
func nextTie(breaks []Level, from int) (run par.Range) {
	gap := bytes.IndexByte(breaks[min(from+1, len(breaks)):], Same)
	if gap < 0 {
		return run
	}
	run = par.Range{Lo: from + gap, Hi: from + gap + 2}
	for run.Hi < len(breaks) && breaks[run.Hi] == Same {
		run.Hi++
	}
	return run
}
