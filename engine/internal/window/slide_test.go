package window

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"
)

// Counting the rows that enter and leave shows the cost of sliding without a clock.
func TestSlidingCostsFarLessThanTheFramesHold(t *testing.T) {
	const rows, width = 16_000, 4_000
	random := rand.New(rand.NewPCG(1, 1))
	fixed, jumping := func() int { return width }, func() int { return random.IntN(width) }
	for _, c := range []struct {
		name   string
		reach  func() int
		hole   int
		budget float64 // changes per frame
	}{
		{"fixed", fixed, 0, 4},
		{"fixed, less large groups", fixed, width / 2, 8},
		{"per row", jumping, 0, 3 * math.Sqrt(width)},
		{"per row, less small groups", jumping, 20, 4 * math.Sqrt(width)},
		{"per row, less middling groups", jumping, 200, 2 * math.Cbrt(width*width)},
		{"per row, less large groups", jumping, width / 2, 2 * math.Cbrt(width*width)},
	} {
		frames := &Frames{}
		for row := range rows {
			frames.Start, frames.End = append(frames.Start, int32(max(row-c.reach(), 0))), append(frames.End, int32(min(row+c.reach(), rows)))
			if c.hole > 0 {
				first := int32(row - row%c.hole)
				frames.holeStart, frames.holeEnd = append(frames.holeStart, first), append(frames.holeEnd, first+int32(c.hole))
			}
		}
		var changes atomic.Int64
		err := slide(&Input{Rows: rows, Frames: frames}, func() slider {
			var count, total, sinceLast int
			return slider{
				change: func(row int, delta int32) {
					count, total, sinceLast = count+int(delta), total+row*int(delta), sinceLast+1
				},
				emit: func(frame int) {
					var wantCount, wantTotal int
					for _, piece := range frames.At(frame) {
						wantCount, wantTotal = wantCount+piece.Hi-piece.Lo, wantTotal+(piece.Hi-piece.Lo)*(piece.Hi+piece.Lo-1)/2
					}
					if count != wantCount || total != wantTotal {
						t.Errorf("%s: frame %d holds %d rows that add up to %d, want %d and %d", c.name, frame, count, total, wantCount, wantTotal)
					}
					changes.Add(int64(sinceLast))
					sinceLast = 0
				},
			}
		})
		if each := float64(changes.Load()) / rows; err != nil || each > c.budget {
			t.Errorf("%s: %.0f changes per frame, want at most %.0f (error: %v)", c.name, each, c.budget, err)
		}
	}
}
