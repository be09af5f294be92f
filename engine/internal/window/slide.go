package window

import (
	"cmp"
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

const cancelEvery = 1024 // frames

// A slider is the state of an aggregate that needs all of a frame's values.
type slider struct {
	change func(row int, delta int32) // a row enters (1) or leaves (-1)
	emit   func(frame int)
}

// slide takes one slider per core through the frames, changing only the rows in
// which one frame differs from the one before.
func slide(in *Input, newSlider func() slider) error {
	frames := in.Frames
	return in.Pool.Try(in.Pool.Shares(frames.Len()), func(_ int, share par.Range) error {
		s := newSlider()
		change := func(lo, hi int, delta int32) {
			for row := lo; row < hi; row++ {
				if !in.Skip.Has(row) {
					s.change(row, delta)
				}
			}
		}
		var previous Frame
		for step, i := range route(frames, share) {
			if step%cancelEvery == 0 && in.Pool.Err() != nil {
				break
			}
			frame := frames.At(int(i))
			if frames.HasHoles() {
				subtract(previous, frame, change, -1)
				subtract(frame, previous, change, 1)
			} else {
				was, now := previous[0], frame[0]
				change(was.Lo, min(was.Hi, now.Lo), -1)
				change(max(was.Lo, now.Hi), was.Hi, -1)
				change(now.Lo, min(now.Hi, was.Lo), 1)
				change(max(now.Lo, was.Hi), now.Hi, 1)
			}
			s.emit(int(i))
			previous = frame
		}
		return in.Pool.Err()
	})
}

// subtract changes the rows of a that are not in b.
func subtract(a, b Frame, change func(lo, hi int, delta int32), delta int32) {
	for _, piece := range a {
		for _, cut := range b {
			if cut.Lo < cut.Hi {
				change(piece.Lo, min(piece.Hi, cut.Lo), delta)
				piece.Lo = max(piece.Lo, cut.Hi)
			}
		}
		change(piece.Lo, piece.Hi, delta)
	}
}

// route is the order in which to visit frames. Frames that jump about, as per-row
// bounds make them, are visited in Mo's order: by blocks of their start, and
// back and forth by their end. That costs the square root of the jump per frame.
// Large holes are as dear to move as the ends, so frames that share one stay
// together, at a cost of at most the jump to the power of two thirds.
func route(frames *Frames, share par.Range) []int32 {
	visits, travel, holes := make([]int32, share.Hi-share.Lo), 0.0, 0.0
	for step := range visits {
		i := share.Lo + step
		if visits[step] = int32(i); step > 0 {
			travel += float64(max(frames.Start[i-1]-frames.Start[i], 0) + max(frames.End[i-1]-frames.End[i], 0))
		}
		if frames.HasHoles() {
			holes += float64(frames.holeEnd[i] - frames.holeStart[i])
		}
	}
	const shortJump = 16
	jump, hole := travel/float64(len(visits)), holes/float64(len(visits))
	if jump <= shortJump {
		return visits
	}
	block, holeBlock := int32(2*math.Sqrt(jump)), func(int32) int32 { return 0 }
	if large := math.Cbrt(jump * jump); hole > large {
		block = max(block, int32(2*jump/math.Sqrt(hole)))
		holeBlock = func(frame int32) int32 { return frames.holeStart[frame] / int32(large) }
	}
	slices.SortFunc(visits, func(a, b int32) int {
		blockA, blockB := frames.Start[a]/block, frames.Start[b]/block
		return cmp.Or(cmp.Compare(holeBlock(a), holeBlock(b)), cmp.Compare(blockA, blockB),
			cmp.Compare(frames.End[a], frames.End[b])*int(1-blockA%2*2), cmp.Compare(a, b))
	})
	return visits
}

// Each computes one value per frame on all cores; value reports false for NULL.
func Each[T any](in *Input, value func(frame int) (T, bool)) ([]T, table.Bitmap) {
	n := in.Rows
	if in.Frames != nil {
		n = in.Frames.Len()
	}
	values, nulls := make([]T, n), table.NewBitmap(n)
	in.Pool.For(n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			var ok bool
			if values[i], ok = value(i); !ok {
				nulls.Set(i)
			}
		}
	})
	return values, nulls
}
