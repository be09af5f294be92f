package window

import (
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Standing is where each row stands among the rows that a ranking function
// counts: its partition or, with an ORDER BY among the arguments, its frame.
// All are places on one scale, so only their differences mean anything.
type Standing struct {
	First, End         []int32 // of the rows counted
	PeerStart, PeerEnd []int32
	places             []int32
}

// Need names the parts of a Standing to work out, besides First and Place.
type Need uint8

// The parts.
const (
	NeedEnd Need = 1 << iota
	NeedPeerStart
	NeedPeerEnd
)

// Place is the row's own place.
func (s *Standing) Place(row int) int32 {
	if s.places == nil {
		return int32(row)
	}
	return s.places[row]
}

// Stand works out a Standing.
func Stand(in *Input, needs Need) (Standing, error) {
	if in.Order != nil {
		return standInFrames(in)
	}
	s := Standing{First: in.Layout.Partitions.Start()}
	if needs&NeedEnd != 0 {
		s.End = in.Layout.Partitions.End()
	}
	if needs&NeedPeerStart != 0 {
		s.PeerStart = in.Layout.Peers.Start()
	}
	if needs&NeedPeerEnd != 0 {
		s.PeerEnd = in.Layout.Peers.End()
	}
	return s, nil
}

func standInFrames(in *Input) (Standing, error) {
	perRow := func() []int32 { return make([]int32, in.Rows) }
	s := Standing{perRow(), perRow(), perRow(), perRow(), perRow()}
	sorted := order.Sort(in.Pool, in.Rows, in.Order...)
	positions, peers := sorted.Positions(), &NewLayout(in.Pool, sorted).Peers
	starts, ends := peers.Start(), peers.End()
	return s, ranked(in, sorted, func(row int, set *RankSet) {
		position := positions[row]
		s.End[row], s.places[row] = int32(set.Len()), int32(set.Before(int(position)))
		s.PeerStart[row], s.PeerEnd[row] = int32(set.Before(int(starts[position]))), int32(set.Before(int(ends[position])))
	})
}

// Shift finds the row that lies some rows ahead of each row, or behind it for a
// negative offset, or -1 if there is none. Skipped rows are not counted.
func Shift(in *Input, offsets PerRow) ([]int32, error) {
	rows := make([]int32, in.Rows)
	if in.Order != nil {
		sorted := order.Sort(in.Pool, in.Rows, in.Order...)
		positions := sorted.Positions()
		return rows, ranked(in, sorted, func(row int, set *RankSet) {
			offset := offsets.At(row)
			if offset > 0 && in.Skip.Has(row) {
				offset-- // the next row has taken this one's place
			}
			if rows[row] = set.Row(set.Before(int(positions[row])) + offset); offsets.At(row) == 0 && in.Skip.Has(row) {
				rows[row] = int32(row)
			}
		})
	}
	kept, first, end := in.Listed(), in.Layout.Partitions.Start(), in.Layout.Partitions.End()
	in.Pool.For(in.Rows, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			offset := offsets.At(row)
			if in.Skip == nil {
				source := row + offset
				rows[row] = int32(source | -table.OneIf(uint(source-int(first[row])) >= uint(end[row]-first[row])))
				continue
			}
			n := kept.Before(row) + offset
			if offset > 0 {
				n = kept.Before(row+1) + offset - 1
			}
			switch {
			case offset == 0:
				rows[row] = int32(row)
			case n < kept.Before(int(first[row])) || n >= kept.Before(int(end[row])):
				rows[row] = -1
			default:
				rows[row] = kept.Row(n)
			}
		}
	})
	return rows, nil
}

// Slid is what Shift picks of the first argument where one offset serves all rows and none is skipped:
// the column moved as a whole, and NULL where a value would come from another partition.
func Slid(in *Input, offset int) *table.Column {
	values, edges, outside := in.Args[0], in.Layout.Partitions.Edges(), table.NewBitmap(in.Rows)
	offset = min(max(offset, -in.Rows), in.Rows)
	for run, end := range edges[1:] {
		lo, hi := int(edges[run]), int(end)
		if offset > 0 {
			lo = max(lo, hi-offset)
		} else {
			hi = min(hi, lo-offset)
		}
		for row := lo; row < hi; row++ {
			outside.Set(row)
		}
	}
	cut := (offset + in.Rows) % in.Rows
	return table.Concat(values.Slice(cut, in.Rows), values.Slice(0, cut)).WithNulls(outside)
}
