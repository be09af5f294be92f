package window

import (
	"math"
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/table"
)

// distinctValues groups the rows by the values of the arguments.
func distinctValues(in *Input) order.Sorted {
	return order.Sort(in.Pool, in.Rows, order.Keys(in.Args...)...)
}

func countDistinct(in *Input) ([]int64, error) {
	valueOf, values := distinctValues(in).Ranks()
	out := make([]int64, in.Frames.Len())
	return out, slide(in, func() slider {
		counts, present := make([]int32, values), int64(0)
		return slider{
			change: func(row int, delta int32) {
				was := counts[valueOf[row]]
				counts[valueOf[row]] = was + delta
				present += int64(min(was+delta, 1) - min(was, 1))
			},
			emit: func(frame int) { out[frame] = present },
		}
	})
}

// FoldValues merges one state per distinct value of each frame. ofValue is given
// the value's first row in the frame, by the arguments' ORDER BY, and how often it occurs there.
func FoldValues[S any](in *Input, ofValue func(first, count int) S, merge func(a, b S) S, emit func(frame int, state S)) error {
	sorted := order.Sort(in.Pool, in.Rows, append(order.Keys(in.Args...), in.Order...)...)
	positions, values := sorted.Positions(), &NewLayout(in.Pool, sorted).Partitions
	edges, valueAt := values.Edges(), values.Index()
	leaves := 1 << bits.Len(uint(len(edges)))
	return slide(in, func() slider {
		set, tree, counts, isStale := newRankSet(sorted), make([]S, 2*leaves), make([]int32, len(edges)), make([]bool, len(edges))
		var stale []int32
		return slider{
			change: func(row int, delta int32) {
				set.toggle(int(positions[row]), delta)
				value := valueAt[positions[row]]
				if counts[value] += delta; !isStale[value] {
					isStale[value], stale = true, append(stale, value)
				}
			},
			emit: func(frame int) {
				for _, value := range stale {
					var state S
					if counts[value] > 0 {
						state = ofValue(int(set.Row(set.Before(int(edges[value])))), int(counts[value]))
					}
					node := leaves + int(value)
					for tree[node], isStale[value] = state, false; node > 1; node /= 2 {
						tree[node/2] = merge(tree[node&^1], tree[node|1])
					}
				}
				stale = stale[:0]
				emit(frame, tree[1])
			},
		}
	})
}

// firstOccurrences lists the first row of each distinct value in a frame, in
// time that follows the length of the list. A row is a first occurrence if the
// previous row with its value lies before the frame; a tree of minima finds those.
type firstOccurrences struct {
	valueOf  []int32
	previous []int32 // the tree; the rows are its second half
}

func newFirstOccurrences(in *Input) firstOccurrences {
	valueOf, values := distinctValues(in).Ranks()
	leaves := 1 << bits.Len(uint(in.Rows))
	tree, latest := slices.Repeat([]int32{math.MaxInt32}, 2*leaves), slices.Repeat([]int32{-1}, values)
	for row, value := range valueOf {
		if !in.Skip.Has(row) {
			tree[leaves+row], latest[value] = latest[value], int32(row)
		}
	}
	for node := leaves - 1; node > 0; node-- {
		tree[node] = min(tree[2*node], tree[2*node+1])
	}
	return firstOccurrences{valueOf, tree}
}

func (f firstOccurrences) appendRows(rows []int32, frame Frame, hasHoles bool) []int32 {
	start := len(rows)
	for _, piece := range frame {
		rows = f.search(rows, piece, 1, Interval{0, len(f.previous) / 2})
	}
	if !hasHoles {
		return rows
	}
	seen := map[int32]bool{}
	return rows[:start+len(slices.DeleteFunc(rows[start:], func(row int32) bool {
		repeated := seen[f.valueOf[row]]
		seen[f.valueOf[row]] = true
		return repeated
	}))]
}

func (f firstOccurrences) search(rows []int32, piece Interval, node int, covers Interval) []int32 {
	switch mid := (covers.Lo + covers.Hi) / 2; {
	case max(covers.Lo, piece.Lo) >= min(covers.Hi, piece.Hi) || int(f.previous[node]) >= piece.Lo:
		return rows
	case covers.Hi-covers.Lo == 1:
		return append(rows, int32(covers.Lo))
	default:
		rows = f.search(rows, piece, 2*node, Interval{covers.Lo, mid})
		return f.search(rows, piece, 2*node+1, Interval{mid, covers.Hi})
	}
}

// Members lists the rows of each frame, as extents of one list of rows. Plain
// frames overlap in that list, and so cost nothing per row that they hold.
func Members(in *Input) (rows []int32, extents []table.Extent, err error) {
	kept, frames := in.Listed(), in.Frames
	extents = make([]table.Extent, frames.Len())
	if !in.Distinct && in.Order == nil && !frames.HasHoles() {
		for i := range extents {
			outer := frames.Outer(i)
			extents[i] = table.Extent{Lo: int32(kept.Before(outer.Lo)), Hi: int32(kept.Before(outer.Hi))}
		}
		if kept.Rows == nil {
			return table.Sequence[int32](in.Rows), extents, nil
		}
		return kept.Rows, extents, nil
	}
	var (
		firsts    firstOccurrences
		positions []int32
	)
	if in.Distinct {
		firsts = newFirstOccurrences(in)
	}
	if in.Order != nil {
		positions = order.Sort(in.Pool, in.Rows, in.Order...).Positions()
	}
	for i := range extents {
		start, frame := len(rows), frames.At(i)
		if i > 0 && frame == frames.At(i-1) {
			extents[i] = extents[i-1]
			continue
		}
		if err := in.Pool.Err(); err != nil {
			return nil, nil, err
		}
		if in.Distinct {
			rows = firsts.appendRows(rows, frame, frames.HasHoles())
		} else {
			for _, piece := range frame {
				for n := kept.Before(piece.Lo); n < kept.Before(piece.Hi); n++ {
					rows = append(rows, kept.Row(n))
				}
			}
		}
		if positions != nil {
			slices.SortFunc(rows[start:], func(a, b int32) int { return int(positions[a] - positions[b]) })
		}
		if err := table.CheckRows(len(rows)); err != nil {
			return nil, nil, err
		}
		extents[i] = table.Extent{Lo: int32(start), Hi: int32(len(rows))}
	}
	return rows, extents, nil
}
