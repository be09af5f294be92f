package window

import "github.com/windownotebook/window-notebook/engine/internal/par"

// Scattered makes one frame of the rows that have each number, wherever they lie. Only Count, Empty, Sum, Fold and Each
// take such frames, and without DISTINCT.
func Scattered(numbers []int32, count int) *Frames { return &Frames{numbers: numbers, count: count} }

// accumulate has each core add its share of the rows to a state for every frame, and merges the cores' states.
func accumulate[S any](in *Input, add func(states []S, first int, numbers []int32), merge func(a, b S) S) []S {
	shares := in.Pool.Shares(in.Rows)
	states := make([][]S, len(shares))
	par.Each(len(shares), func(i int) {
		states[i] = make([]S, in.Frames.count)
		add(states[i], shares[i].Lo, in.Frames.numbers[shares[i].Lo:shares[i].Hi])
	})
	for _, later := range states[1:] {
		for frame, state := range later {
			states[0][frame] = merge(states[0][frame], state)
		}
	}
	return states[0]
}

func foldScattered[S any](in *Input, m Monoid[S]) []S {
	if m.Deal != nil {
		return accumulate(in, m.Deal, m.Merge)
	}
	return accumulate(in, func(states []S, first int, numbers []int32) {
		for i, frame := range numbers {
			m.Scan(states[frame:frame+1], states[frame], first+i, 1)
		}
	}, m.Merge)
}

// sumScattered counts the rows if values is nil.
func sumScattered(in *Input, values []int64) []int64 {
	return accumulate(in, func(sums []int64, first int, numbers []int32) {
		addScattered(sums, first, numbers, values, in)
	}, func(a, b int64) int64 { return a + b })
}

func addScattered(sums []int64, first int, numbers []int32, values []int64, in *Input) {
	skip, value := in.Skip, int64(1)
	for i, frame := range numbers {
		if values != nil {
			value = values[first+i]
		}
		sums[frame] += value & int64(skip.Unless(first+i))
	}
}
