package window

import (
	"math/bits"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Kept numbers the rows that are not skipped.
type Kept struct {
	words []keptWord // nil if no row is skipped
	Rows  []int32    // nil too unless they were listed
}

type keptWord struct {
	marks  uint64
	before int
}

// Kept counts the rows that are not skipped.
func (in *Input) Kept() Kept {
	if in.Skip == nil {
		return Kept{}
	}
	words, count := make([]keptWord, len(in.Skip)+1), 0
	for i, skipped := range in.Skip {
		words[i], count = keptWord{^skipped, count}, count+bits.OnesCount64(^skipped)
	}
	words[len(in.Skip)].before = count
	return Kept{words: words}
}

// Listed is Kept with the rows listed, for Row.
func (in *Input) Listed() Kept {
	kept := in.Kept()
	if in.Skip != nil {
		kept.Rows = in.Skip.Not(in.Rows).Rows()
	}
	return kept
}

// Before counts the kept rows that come before a row.
func (k *Kept) Before(row int) int {
	if k.words == nil {
		return row
	}
	word := &k.words[row>>6]
	return word.before + bits.OnesCount64(word.marks&(1<<(row&63)-1))
}

// Row is the nth kept row, from 0.
func (k *Kept) Row(n int) int32 {
	if k.words == nil {
		return int32(n)
	}
	return k.Rows[n]
}

func (k *Kept) inFrame(frame Frame) (count int) {
	for _, piece := range frame {
		count += k.Before(piece.Hi) - k.Before(piece.Lo)
	}
	return count
}

// counts gives the number of kept rows in each of some frames.
func (k *Kept) counts(out []int64, frames *Frames, first int) {
	if frames.HasHoles() {
		for i := range out {
			out[i] = int64(k.inFrame(frames.At(first + i)))
		}
		return
	}
	starts, ends := frames.Start[first:][:len(out)], frames.End[first:][:len(out)]
	for i := range out {
		out[i] = int64(max(k.Before(int(ends[i]))-k.Before(int(starts[i])), 0))
	}
}

// Count gives the number of rows in each frame.
func Count(in *Input) ([]int64, error) {
	if in.Distinct {
		return countDistinct(in)
	}
	if in.Frames.numbers != nil {
		return sumScattered(in, nil), nil
	}
	kept, counts := in.Kept(), make([]int64, in.Frames.Len())
	in.Pool.For(len(counts), func(lo, hi int) { kept.counts(counts[lo:hi], in.Frames, lo) })
	return counts, nil
}

// Empty marks the frames that have no rows.
func Empty(in *Input) table.Bitmap {
	empty := table.NewBitmap(in.Frames.Len())
	mark := func(first int, counts []int64) {
		for i, count := range counts {
			if count == 0 {
				empty.Set(first + i)
			}
		}
	}
	switch {
	case in.Frames.numbers != nil:
		mark(0, sumScattered(in, nil))
	case in.Skip != nil || !in.Frames.holdOwnRow:
		kept := in.Kept()
		in.Pool.For(in.Frames.Len(), func(lo, hi int) {
			block := make([]int64, min(foldBlock, hi-lo))
			for ; lo < hi; lo += foldBlock {
				counts := block[:min(foldBlock, hi-lo)]
				kept.counts(counts, in.Frames, lo)
				mark(lo, counts)
			}
		})
	}
	return empty
}

// FromEnd is the place that asks Nth for a frame's last row.
const FromEnd = -2

// Nth finds, in each frame, the row at a place from 0, or -1 if there is none. It follows the ORDER BY among the arguments.
func Nth(in *Input, places PerRow) ([]int32, error) {
	rows, frames := make([]int32, in.Frames.Len()), in.Frames
	if in.Order != nil {
		return rows, ranked(in, order.Sort(in.Pool, in.Rows, in.Order...), func(i int, set *RankSet) {
			if n := places.At(i); n == FromEnd {
				rows[i] = set.Row(set.Len() - 1)
			} else {
				rows[i] = set.Row(n)
			}
		})
	}
	kept := in.Listed()
	in.Pool.For(len(rows), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			n := places.At(i)
			if frames.HasHoles() {
				rows[i] = kept.nthAroundHole(frames.At(i), n)
				continue
			}
			first, end := kept.Before(int(frames.Start[i])), kept.Before(int(frames.End[i]))
			if rows[i] = -1; n == FromEnd {
				n = end - first - 1
			}
			if n >= 0 && first+n < end {
				rows[i] = kept.Row(first + n)
			}
		}
	})
	return rows, nil
}

func (k *Kept) nthAroundHole(frame Frame, n int) int32 {
	if n == FromEnd {
		n = k.inFrame(frame) - 1
	}
	for _, piece := range frame {
		first, end := k.Before(piece.Lo), k.Before(piece.Hi)
		if n >= 0 && first+n < end {
			return k.Row(first + n)
		}
		n -= end - first
	}
	return -1
}
