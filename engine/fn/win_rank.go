package fn

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// fromStanding computes a ranking function from where each row stands.
func fromStanding[T table.Scalar](in *window.Input, result table.Kind, fill func(s window.Standing, out []T, lo int), needs window.Need) (*table.Column, error) {
	standing, err := window.Stand(in, needs)
	if err != nil {
		return nil, err
	}
	out := make([]T, in.Rows)
	in.Pool.For(in.Rows, func(lo, hi int) { fill(standing, out[lo:hi], lo) })
	return table.New(result.Type(), out, nil), nil
}

func rowNumber(in *window.Input) (*table.Column, error) {
	return fromStanding(in, table.BigInt, func(s window.Standing, out []int64, lo int) {
		for i := range out {
			out[i] = int64(s.Place(lo+i)-s.First[lo+i]) + 1
		}
	}, 0)
}

func sparseRank(in *window.Input) (*table.Column, error) {
	return fromStanding(in, table.BigInt, func(s window.Standing, out []int64, lo int) {
		for i := range out {
			out[i] = int64(s.PeerStart[lo+i]-s.First[lo+i]) + 1
		}
	}, window.NeedPeerStart)
}

func denseRank(in *window.Input) (*table.Column, error) {
	group := in.Layout.Peers.Index()
	return fromStanding(in, table.BigInt, func(s window.Standing, out []int64, lo int) {
		for i := range out {
			out[i] = int64(group[lo+i]-group[s.First[lo+i]]) + 1
		}
	}, 0)
}

func percentRank(in *window.Input) (*table.Column, error) {
	return fromStanding(in, table.Double, func(s window.Standing, out []float64, lo int) {
		for i := range out {
			if others := s.End[lo+i] - s.First[lo+i] - 1; others > 0 {
				out[i] = float64(min(s.PeerStart[lo+i]-s.First[lo+i], others)) / float64(others)
			}
		}
	}, window.NeedPeerStart|window.NeedEnd)
}

func cumeDist(in *window.Input) (*table.Column, error) {
	return fromStanding(in, table.Double, func(s window.Standing, out []float64, lo int) {
		for i := range out {
			if rows := s.End[lo+i] - s.First[lo+i]; rows > 0 {
				out[i] = float64(s.PeerEnd[lo+i]-s.First[lo+i]) / float64(rows)
			}
		}
	}, window.NeedPeerEnd|window.NeedEnd)
}

func ntile(in *window.Input) (*table.Column, error) {
	counts, nulls := in.Args[0].Ints(), in.Args[0].Nulls()
	for row, count := range counts {
		if count < 1 && !nulls.Has(row) {
			return nil, diag.Invalidf(diag.Span{}, "ntile needs at least one bucket, and was given %d.", count).Hintf("ntile(4) gives quartiles.")
		}
	}
	s, err := window.Stand(in, window.NeedEnd)
	if err != nil {
		return nil, err
	}
	buckets, empty := window.Each(in, func(row int) (int64, bool) {
		rows := int64(s.End[row] - s.First[row])
		if rows == 0 || nulls.Has(row) {
			return 0, false
		}
		place, count := min(int64(s.Place(row)-s.First[row]), rows-1), min(counts[row], rows)
		size, larger := rows/count, rows%count
		if place < larger*(size+1) {
			return place/(size+1) + 1, true
		}
		return (place-larger)/size + 1, true
	})
	return table.New(table.BigInt.Type(), buckets, empty), nil
}
