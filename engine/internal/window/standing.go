package window

import "github.com/windownotebook/window-notebook/engine/internal/order"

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
	positions, peers := sorted.Positions(in.Pool), NewLayout(in.Pool, sorted).Peers
	starts, ends := peers.Start(), peers.End()
	return s, ranked(in, sorted, func(row int, set *RankSet) {
		position := positions[row]
		s.End[row], s.places[row] = int32(set.Len()), int32(set.Before(int(position)))
		s.PeerStart[row], s.PeerEnd[row] = int32(set.Before(int(starts[position]))), int32(set.Before(int(ends[position])))
	})
}

// Shift finds the row that lies some rows ahead of each row, or behind it for a
// negative offset, or -1 if there is none. Skipped rows are not counted.
func Shift(in *Input, offsetOf func(row int) int) ([]int32, error) {
	rows := make([]int32, in.Rows)
	if in.Order != nil {
		sorted := order.Sort(in.Pool, in.Rows, in.Order...)
		positions := sorted.Positions(in.Pool)
		return rows, ranked(in, sorted, func(row int, set *RankSet) {
			offset := offsetOf(row)
			if offset > 0 && in.Skip.Has(row) {
				offset-- // the next row has taken this one's place
			}
			if rows[row] = set.Row(set.Before(int(positions[row])) + offset); offsetOf(row) == 0 && in.Skip.Has(row) {
				rows[row] = int32(row)
			}
		})
	}
	kept, first, end := in.Kept(), in.Layout.Partitions.Start(), in.Layout.Partitions.End()
	in.Pool.For(in.Rows, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			offset := offsetOf(row)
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
