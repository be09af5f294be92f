package window

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Frames is one frame per output value: the rows from Start up to End, less a
// hole. End may lie before Start, which is an empty frame. A group of GROUP BY
// is a frame too.
type Frames struct {
	Start, End         []int32
	holeStart, holeEnd []int32 // nil without EXCLUDE
	keepsCurrent       bool    // EXCLUDE TIES
	holdOwnRow         bool    // so none is empty
	apart              bool    // no row is in two frames

	numbers []int32 // if set, each row's frame, in place of all the above; see Scattered
	count   int
}

// Interval is the rows from Lo up to, and not including, Hi. Lo is never past Hi.
type Interval struct{ Lo, Hi int }

// Frame is one frame: the rows before the hole, the current row within it, and the rows after it.
type Frame [3]Interval

// Groups makes one frame of each run between edges.
func Groups(edges []int32) *Frames {
	return &Frames{Start: edges[:len(edges)-1], End: edges[1:], apart: true}
}

// Extents makes one frame of each extent.
func Extents(extents []table.Extent) *Frames {
	frames := &Frames{Start: make([]int32, len(extents)), End: make([]int32, len(extents))}
	for i, extent := range extents {
		frames.Start[i], frames.End[i] = extent.Lo, extent.Hi
	}
	return frames
}

// Len is the number of frames.
func (f *Frames) Len() int { return max(len(f.Start), f.count) }

// HasHoles reports whether the frames have an EXCLUDE clause.
func (f *Frames) HasHoles() bool { return f.holeStart != nil }

// Outer is frame i before exclusion.
func (f *Frames) Outer(i int) Interval {
	return Interval{int(f.Start[i]), int(max(f.Start[i], f.End[i]))}
}

// At is frame i.
func (f *Frames) At(i int) Frame {
	outer := f.Outer(i)
	if f.holeStart == nil {
		return Frame{outer, {outer.Hi, outer.Hi}, {outer.Hi, outer.Hi}}
	}
	clamp := func(row int) int { return min(max(row, outer.Lo), outer.Hi) }
	current := Interval{clamp(i), clamp(i)}
	if f.keepsCurrent {
		current.Hi = clamp(i + 1)
	}
	return Frame{{outer.Lo, clamp(int(f.holeStart[i]))}, current, {clamp(int(f.holeEnd[i])), outer.Hi}}
}

// Has reports whether a row is in the frame.
func (f Frame) Has(row int) bool {
	for _, piece := range f {
		if piece.Lo <= row && row < piece.Hi {
			return true
		}
	}
	return false
}

// Spec is a frame clause with its expressions evaluated, in window order.
type Spec struct {
	Unit       syntax.FrameUnit
	Start, End Bound
	Exclude    syntax.Exclusion
	Desc       bool // the direction of a RANGE frame's key
}

func (s Spec) holdsOwnRow() bool {
	return s.Start.Kind != syntax.Following && s.End.Kind != syntax.Preceding && s.Exclude == syntax.ExcludeNoOthers
}

// Bound is one end of a Spec.
type Bound struct {
	Kind syntax.BoundKind
	Span diag.Span
	// For ROWS and GROUPS, Value is the offset, and may be a single row for all.
	// For RANGE it is Key moved by the offset, and of the same type.
	Value, Key *table.Column
}

// Frames finds every row's frame. It is the only routine that does.
func (l *Layout) Frames(pool par.Pool, spec Spec) (*Frames, error) {
	start, err := l.edges(pool, spec, spec.Start, 0)
	if err != nil {
		return nil, err
	}
	end, err := l.edges(pool, spec, spec.End, 1)
	if err != nil {
		return nil, err
	}
	frames := &Frames{Start: start, End: end, keepsCurrent: spec.Exclude == syntax.ExcludeTies, holdOwnRow: spec.holdsOwnRow()}
	switch spec.Exclude {
	case syntax.ExcludeCurrentRow:
		rows := l.numbers()
		frames.holeStart, frames.holeEnd = rows, rows[1:]
	case syntax.ExcludeGroup, syntax.ExcludeTies:
		frames.holeStart, frames.holeEnd = l.Peers.Start(), l.Peers.End()
	case syntax.ExcludeNoOthers:
	}
	return frames, nil
}

// edges finds one end of every frame. past is 0 for the start and 1 for the end,
// which lies one past the last row.
func (l *Layout) edges(pool par.Pool, spec Spec, bound Bound, past int) ([]int32, error) {
	peerEdges := [2]func() []int32{l.Peers.Start, l.Peers.End}[past]
	switch {
	case bound.Kind == syntax.UnboundedPreceding:
		return l.Partitions.Start(), nil
	case bound.Kind == syntax.UnboundedFollowing:
		return l.Partitions.End(), nil
	case bound.Kind == syntax.CurrentRow && spec.Unit == syntax.Rows:
		return l.numbers()[past : l.Rows+past], nil
	case bound.Kind == syntax.CurrentRow:
		return peerEdges(), nil
	case spec.Unit == syntax.Range:
		return l.valueEdges(pool, bound, spec.Desc, past, peerEdges)
	}
	offsets, nulls := bound.Value.Ints(), bound.Value.Nulls()
	if least, _ := order.Extremes(pool, offsets, nulls); least < 0 {
		return nil, bound.negative(spec.Unit)
	}
	if nulls != nil && spec.Unit == syntax.Rows {
		return nil, diag.Invalidf(bound.Span, "A ROWS offset cannot be NULL.").Hintf("Give it a default with coalesce.")
	}
	sign, perRow := int64(1), min(len(offsets)-1, 1)
	if bound.Kind == syntax.Preceding {
		sign = -1
	}
	if spec.Unit == syntax.Rows && perRow == 0 {
		return l.steppedEdges(pool, sign*min(offsets[0], math.MaxInt32)+int64(past)), nil
	}
	var groupOf, groupEdges []int32
	if spec.Unit == syntax.Groups {
		groupOf, groupEdges = l.Peers.Index(), l.Peers.Edges()
	}
	first, last, out := l.Partitions.Start(), l.Partitions.End(), make([]int32, l.Rows)
	pool.For(l.Rows, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			step := sign*min(offsets[row*perRow], math.MaxInt32) + int64(past)
			edge := int64(row) + step
			if groupOf != nil {
				if nulls.Has(row * perRow) {
					step = int64(past)
				}
				edge = int64(groupEdges[min(max(int64(groupOf[row])+step, 0), int64(len(groupEdges)-1))])
			}
			out[row] = int32(min(max(edge, int64(first[row])), int64(last[row])))
		}
	})
	return out, nil
}

// steppedEdges lie the same number of rows from each row, so only one end of the partition can stop them.
func (l *Layout) steppedEdges(pool par.Pool, step int64) []int32 {
	limits, out := l.Partitions.Start, make([]int32, l.Rows)
	if step > 0 {
		limits = l.Partitions.End
	}
	pool.For(l.Rows, func(lo, hi int) {
		for i, limit := range limits()[lo:hi] {
			if edge := int64(lo+i) + step; step > 0 {
				out[lo+i] = int32(min(edge, int64(limit)))
			} else {
				out[lo+i] = int32(max(edge, int64(limit)))
			}
		}
	})
	return out
}

func (b Bound) negative(unit syntax.FrameUnit) error {
	return diag.Invalidf(b.Span, "A %s offset cannot be negative.", unit).Coded("negative-offset").
		Hintf("PRECEDING looks back and FOLLOWING looks ahead; both take a size of 0 or more.")
}

// valueEdges finds a RANGE bound by galloping from the previous row's, which is
// as quick as two pointers and stays right when a bound moves backwards.
func (l *Layout) valueEdges(pool par.Pool, bound Bound, desc bool, past int, peerEdges func() []int32) ([]int32, error) {
	keys, targets := comparableCodes(pool, bound.Key, bound.Value)
	var flip int64
	if desc {
		flip = -1
	}
	first, last, out := l.Partitions.Start(), l.Partitions.End(), make([]int32, l.Rows)
	keyNulls, targetNulls := bound.Key.Nulls(), bound.Key.Nulls().Or(bound.Value.Nulls())
	err := pool.Try(pool.Chunks(l.Rows), func(_ int, r par.Range) error {
		var lo, hi, edge int // the partition's rows that have a key
		for row := r.Lo; row < r.Hi; row++ {
			if targetNulls.Has(row) {
				out[row] = peerEdges()[row]
				continue
			}
			if row >= hi {
				if lo, hi, edge = int(first[row]), int(last[row]), row; keyNulls.Has(lo) {
					lo = int(l.Peers.End()[lo])
				} else if keyNulls.Has(hi - 1) {
					hi = int(l.Peers.Start()[hi-1])
				}
			}
			key, target := keys[row]^flip, targets[row]^flip
			if key != target && (key < target) == (bound.Kind == syntax.Preceding) {
				return bound.negative(syntax.Range)
			}
			if past == 1 && target == math.MaxInt64 {
				edge = hi
			} else {
				edge = lo + gallop(keys[lo:hi], flip, target+int64(past), edge-lo)
			}
			out[row] = int32(edge)
		}
		return nil
	})
	return out, err
}

// comparableCodes numbers the values of two columns on one scale.
func comparableCodes(pool par.Pool, a, b *table.Column) (aCodes, bCodes []int64) {
	if a.Type().IsFloat() || a.Type().Layout() == table.IntLayout && !a.IsWide() && !b.IsWide() {
		return order.Codes(pool, a), order.Codes(pool, b)
	}
	codes := order.Codes(pool, table.Concat(a, b))
	return codes[:a.Len()], codes[a.Len():]
}

// gallop finds the first key that, flipped, is at least target, starting from a guess.
func gallop(keys []int64, flip, target int64, guess int) int {
	lo, hi := guess, guess
	for step := 1; lo > 0 && keys[lo-1]^flip >= target; step *= 2 {
		lo, hi = max(lo-step, 0), lo-1
	}
	for step := 1; hi < len(keys) && keys[hi]^flip < target; step *= 2 {
		lo, hi = hi+1, min(hi+step, len(keys))
	}
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); keys[mid]^flip < target {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}
