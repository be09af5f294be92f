package window

import (
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

// Monoid is an aggregate whose partial results can be merged, in any order. The zero S stands for no rows.
// Nothing is ever subtracted, so a float sum is right again as soon as a huge value has left the frame.
type Monoid[S any] struct {
	// Scan adds rows to a state, from one on by steps of 1 or -1, and keeps the state after each.
	// It leaves out those that the input skips. It is a loop so that a row costs no call.
	Scan  func(states []S, state S, row, step int)
	Merge func(a, b S) S
	// Deal adds rows, from one on, each to the state that its number names. If it is nil, Scan does that more slowly.
	Deal func(states []S, first int, numbers []int32)
}

const (
	// inOrderShare of a grain is so few rows that each frame is simply added up from
	// its first row to its last, and floats round as a reader's own sum would.
	inOrderShare = 32
	foldBlock    = 256 // rows scanned, or frames emitted, at a time
)

// Fold gives emit the state of every frame, some neighbours at a time. Frames that share a word of a bitmap
// are emitted by one goroutine.
func Fold[S any](in *Input, m Monoid[S], emit func(first int, states []S)) error {
	if in.Distinct {
		return foldDistinct(in, m, emit)
	}
	frames := in.Frames
	if frames.numbers != nil {
		emit(0, foldScattered(in, m))
		return nil
	}
	tree := sync.OnceValue(func() *foldTree[S] { return newFoldTree(m, in.Rows) })
	inOrder := frames.apart || in.Rows <= in.Pool.Grain()/inOrderShare
	return in.Pool.Try(in.Pool.SharesOf(frames.Len(), in.Rows), func(_ int, share par.Range) error {
		a, block := newAdder(m, in), make([]S, min(foldBlock, share.Hi-share.Lo))
		before, after := twoStacks[S]{adder: a, tree: tree}, twoStacks[S]{adder: a, tree: tree}
		for first := share.Lo; first < share.Hi && in.Pool.Err() == nil; first += foldBlock {
			states := block[:min(foldBlock, share.Hi-first)]
			switch {
			case inOrder:
				for i := range states {
					states[i] = a.frame(frames.At(first + i))
				}
			case frames.HasHoles():
				for i := range states {
					frame := frames.At(first + i)
					states[i] = m.Merge(a.extend(before.fold(frame[0]), frame[1]), after.fold(frame[2]))
				}
			default:
				before.foldAll(states, frames.Start[first:], frames.End[first:])
			}
			emit(first, states)
		}
		return in.Pool.Err()
	})
}

func foldDistinct[S any](in *Input, m Monoid[S], emit func(first int, states []S)) error {
	var none S
	ofRow, states := make([]S, in.Rows), make([]S, in.Frames.Len())
	for row := range ofRow {
		m.Scan(ofRow[row:row+1], none, row, 1)
	}
	err := FoldValues(in, func(first, _ int) S { return ofRow[first] }, m.Merge, func(frame int, state S) { states[frame] = state })
	emit(0, states)
	return err
}

// adder adds up runs of rows, for one goroutine.
type adder[S any] struct {
	Monoid[S]
	in      *Input
	scratch []S
}

func newAdder[S any](m Monoid[S], in *Input) *adder[S] {
	return &adder[S]{m, in, make([]S, min(foldBlock, in.Rows))}
}

func (a *adder[S]) frame(frame Frame) (state S) {
	for _, piece := range frame {
		state = a.extend(state, piece)
	}
	return state
}

func (a *adder[S]) extend(state S, rows Interval) S {
	if rows.Hi-rows.Lo > 2*max(a.in.Pool.Grain(), 64) {
		return a.extendOnAllCores(state, rows)
	}
	for ; rows.Lo < rows.Hi; rows.Lo += foldBlock {
		states := a.scratch[:min(foldBlock, rows.Hi-rows.Lo)]
		a.Scan(states, state, rows.Lo, 1)
		state = states[len(states)-1]
	}
	return state
}

func (a *adder[S]) extendOnAllCores(state S, rows Interval) S {
	chunks := a.in.Pool.Chunks(rows.Hi - rows.Lo)
	states := make([]S, len(chunks))
	par.EachWith(len(chunks), func() *adder[S] { return newAdder(a.Monoid, a.in) }, func(own *adder[S], i int) {
		states[i] = own.extend(states[i], Interval{rows.Lo + chunks[i].Lo, rows.Lo + chunks[i].Hi})
	})
	for _, more := range states {
		state = a.Merge(state, more)
	}
	return state
}

// twoStacks folds intervals that move forwards in constant amortised time. It keeps the state of every suffix of the rows
// before a pivot, and of the next few prefixes of the rows after it. Once one moves backwards, all go to the tree.
type twoStacks[S any] struct {
	*adder[S]
	tree     func() *foldTree[S]
	jumped   *foldTree[S] // set once an interval has moved backwards
	last     Interval
	pivot    int
	suffixes []S // of the rows up to the pivot: of none, of one, and so on
	prefixes []S // of the rows from the pivot up to reach, up to reach+1, and so on
	reach    int
}

func (t *twoStacks[S]) fold(piece Interval) S {
	var none S
	switch {
	case piece.Lo == piece.Hi:
		return none
	case t.jumped != nil:
		return t.jumped.fold(t.adder, piece)
	case piece.Lo < t.last.Lo || piece.Hi < t.last.Hi:
		t.jumped = t.tree()
		return t.jumped.fold(t.adder, piece)
	case piece.Lo >= t.last.Hi:
		t.movePivot(piece.Lo, piece.Lo)
	case piece.Lo > t.pivot:
		t.movePivot(piece.Lo, piece.Hi)
	}
	if t.last = piece; piece.Hi-t.reach >= len(t.prefixes) {
		t.lookAhead(piece)
	}
	return t.Merge(t.suffixes[t.pivot-piece.Lo], t.prefixes[piece.Hi-t.reach])
}

// foldAll is fold for each of some intervals. Most are answered by the stacks as they stand, in a loop that does nothing else.
func (t *twoStacks[S]) foldAll(states []S, starts, ends []int32) {
	for i := 0; i < len(states); {
		states[i] = t.fold(Interval{int(starts[i]), int(max(starts[i], ends[i]))})
		merge, suffixes, prefixes, pivot, reach := t.Merge, t.suffixes, t.prefixes, t.pivot, t.reach
		for i++; i < len(states); i++ {
			suffix, prefix := uint(pivot-int(starts[i])), uint(int(ends[i])-reach)
			if suffix >= uint(len(suffixes)) || prefix >= uint(len(prefixes)) {
				break
			}
			states[i] = merge(suffixes[suffix], prefixes[prefix])
		}
	}
}

func (t *twoStacks[S]) movePivot(lo, pivot int) {
	var none S
	t.pivot, t.reach, t.prefixes = pivot, pivot, append(t.prefixes[:0], none)
	t.suffixes = slices.Grow(append(t.suffixes[:0], none), pivot-lo)[:1+pivot-lo]
	t.Scan(t.suffixes[1:], none, pivot-1, -1)
}

// lookAhead scans about as many rows past an interval as it holds, since so many are needed before the pivot moves.
func (t *twoStacks[S]) lookAhead(piece Interval) {
	const least = 4
	known := len(t.prefixes) - 1
	state := t.extend(t.prefixes[known], Interval{t.reach + known, piece.Hi - 1})
	ahead := min(piece.Hi-piece.Lo+least, foldBlock, t.in.Rows-piece.Hi+1)
	t.reach, t.prefixes = piece.Hi, slices.Grow(t.prefixes[:0], ahead)[:ahead]
	t.Scan(t.prefixes, state, piece.Hi-1, 1)
}

// foldTree folds any interval: the end of one block of rows, whole blocks from a segment tree, and the start of another.
type foldTree[S any] struct {
	heads, tails []S // each row's state from the start of its block, and up to the end; tails run backwards in a block
	nodes        []S // the blocks are the second half
}

const treeBlock = 16

func newFoldTree[S any](m Monoid[S], rows int) *foldTree[S] {
	var none S
	blocks := rows / treeBlock
	t := &foldTree[S]{make([]S, rows), make([]S, rows), make([]S, 2*blocks)}
	for block := range blocks {
		lo, hi := block*treeBlock, (block+1)*treeBlock
		m.Scan(t.heads[lo:hi], none, lo, 1)
		m.Scan(t.tails[lo:hi], none, hi-1, -1)
		t.nodes[blocks+block] = t.heads[hi-1]
	}
	m.Scan(t.heads[blocks*treeBlock:], none, blocks*treeBlock, 1)
	for node := blocks - 1; node > 0; node-- {
		t.nodes[node] = m.Merge(t.nodes[2*node], t.nodes[2*node+1])
	}
	return t
}

func (t *foldTree[S]) fold(a *adder[S], piece Interval) (state S) {
	first, last := piece.Lo/treeBlock, (piece.Hi-1)/treeBlock
	if first == last {
		return a.extend(state, piece)
	}
	state = a.Merge(t.tails[piece.Lo^(treeBlock-1)], t.heads[piece.Hi-1])
	for lo, hi := first+1+len(t.nodes)/2, last+len(t.nodes)/2; lo < hi; lo, hi = (lo+1)/2, hi/2 {
		if lo%2 == 1 {
			state = a.Merge(state, t.nodes[lo])
		}
		if hi%2 == 1 {
			state = a.Merge(state, t.nodes[hi-1])
		}
	}
	return state
}
