package window

import (
	"sync"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

// Monoid is an aggregate whose partial results can be merged. The zero S stands
// for no rows. Nothing is ever subtracted, so a float sum is right again as soon
// as a huge value has left the frame.
type Monoid[S any] struct {
	Extend func(state S, lo, hi int) S // adds rows, leaving out those that the input skips
	Merge  func(earlier, later S) S
}

// inOrderShare of a grain is so few rows that each frame is simply added up from
// its first row to its last, and floats round as a reader's own sum would.
const inOrderShare = 32

// Fold gives emit the state of every frame. Frames that share a word of a bitmap
// are emitted by one goroutine.
func Fold[S any](in *Input, m Monoid[S], emit func(frame int, state S)) error {
	if in.Distinct {
		once := func(first, _ int) S {
			var none S
			return m.Extend(none, first, first+1)
		}
		return FoldValues(in, once, m.Merge, emit)
	}
	frames := in.Frames
	if in.Rows <= in.Pool.Grain()/inOrderShare {
		for i := range frames.Len() {
			var state S
			for _, piece := range frames.At(i) {
				state = m.Extend(state, piece.Lo, piece.Hi)
			}
			emit(i, state)
		}
		return nil
	}
	tree := sync.OnceValue(func() *foldTree[S] { return newFoldTree(m, in.Rows) })
	return in.Pool.Try(in.Pool.SharesOf(frames.Len(), in.Rows), func(_ int, share par.Range) error {
		before, after := twoStacks[S]{Monoid: m, tree: tree}, twoStacks[S]{Monoid: m, tree: tree}
		for i := share.Lo; i < share.Hi; i++ {
			if i%cancelEvery == 0 && in.Pool.Err() != nil {
				break
			}
			if !frames.HasHoles() {
				emit(i, before.fold(frames.Outer(i)))
				continue
			}
			frame := frames.At(i)
			emit(i, m.Merge(m.Extend(before.fold(frame[0]), frame[1].Lo, frame[1].Hi), after.fold(frame[2])))
		}
		return in.Pool.Err()
	})
}

const cancelEvery = 1024 // frames

// twoStacks folds intervals that move forwards in constant amortised time. It
// keeps the state of every suffix of the rows before a pivot, and one running
// state for the rows after it. An interval that moves backwards goes to the tree.
type twoStacks[S any] struct {
	Monoid[S]
	tree          func() *foldTree[S]
	lo, pivot, hi int
	suffixes      []S // of the rows up to the pivot, shortest first
	running       S   // of the rows from the pivot to hi
}

func (t *twoStacks[S]) fold(piece Interval) S {
	var none S
	switch {
	case piece.Lo == piece.Hi:
		return none
	case piece.Lo < t.lo || piece.Hi < t.hi:
		return t.tree().fold(piece)
	case piece.Lo >= t.hi:
		t.pivot, t.hi, t.running = piece.Lo, piece.Lo, none
	case piece.Lo > t.pivot:
		t.pivot, t.running, t.suffixes = t.hi, none, t.suffixes[:0]
		suffix := none
		for row := t.hi - 1; row >= piece.Lo; row-- {
			suffix = t.Merge(t.Extend(none, row, row+1), suffix)
			t.suffixes = append(t.suffixes, suffix)
		}
	}
	if piece.Hi > t.hi {
		t.running = t.Extend(t.running, t.hi, piece.Hi)
	}
	if t.lo, t.hi = piece.Lo, piece.Hi; t.lo == t.pivot {
		return t.running
	}
	return t.Merge(t.suffixes[t.pivot-t.lo-1], t.running)
}

// foldTree is a segment tree over blocks of rows.
type foldTree[S any] struct {
	Monoid[S]
	nodes []S // the blocks are the second half
}

const treeBlock = 16

func newFoldTree[S any](m Monoid[S], rows int) *foldTree[S] {
	blocks := rows / treeBlock
	nodes := make([]S, 2*blocks)
	for block := range blocks {
		nodes[blocks+block] = m.Extend(nodes[blocks+block], block*treeBlock, (block+1)*treeBlock)
	}
	for node := blocks - 1; node > 0; node-- {
		nodes[node] = m.Merge(nodes[2*node], nodes[2*node+1])
	}
	return &foldTree[S]{m, nodes}
}

func (t *foldTree[S]) fold(piece Interval) S {
	var left, right S
	lo, hi := (piece.Lo+treeBlock-1)/treeBlock, piece.Hi/treeBlock
	if lo >= hi {
		return t.Extend(left, piece.Lo, piece.Hi)
	}
	left, right = t.Extend(left, piece.Lo, lo*treeBlock), t.Extend(right, hi*treeBlock, piece.Hi)
	for lo, hi = lo+len(t.nodes)/2, hi+len(t.nodes)/2; lo < hi; lo, hi = (lo+1)/2, hi/2 {
		if lo%2 == 1 {
			left = t.Merge(left, t.nodes[lo])
		}
		if hi%2 == 1 {
			right = t.Merge(t.nodes[hi-1], right)
		}
	}
	return t.Merge(left, right)
}
