// Package window finds partitions, peers and frames, and holds the few
// algorithms that all framed functions are built from. None of them costs rows
// times frame width; per-row bounds cost those that keep a frame's values a root
// of it, as route explains. Rows are numbered by their position in window order.
package window

import (
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Layout is the partitions and peer groups of sorted rows.
type Layout struct {
	Rows       int
	Partitions Runs
	Peers      Runs
}

// Runs cuts the rows into runs. Each view of them is computed when first asked for.
type Runs struct {
	Edges func() []int32 // where each run starts, and last the row count
	Start func() []int32 // per row, where its run starts
	End   func() []int32 // per row, where the next run starts
	Index func() []int32 // per row, the number of its run
}

// NewLayout reads a layout off sorted rows.
func NewLayout(pool par.Pool, sorted order.Sorted) *Layout {
	return &Layout{len(sorted.Breaks), newRuns(pool, sorted, order.Partition), newRuns(pool, sorted, order.Peer)}
}

func newRuns(pool par.Pool, sorted order.Sorted, level order.Level) Runs {
	edges := sync.OnceValue(func() []int32 { return sorted.Starts(level) })
	perRow := func(valueOfRun func() []int32) func() []int32 {
		return sync.OnceValue(func() []int32 {
			edges, values, out := edges(), valueOfRun(), make([]int32, len(sorted.Breaks))
			pool.For(len(out), func(lo, hi int) {
				run := RunAt(edges, lo)
				out[lo] = values[run]
				for row := lo + 1; row < hi; row++ {
					step := 0
					if sorted.Breaks[row] <= level {
						step = 1
					}
					run += step
					out[row] = values[run]
				}
			})
			return out
		})
	}
	return Runs{
		Edges: edges,
		Start: perRow(edges),
		End:   perRow(func() []int32 { return edges()[1:] }),
		Index: perRow(func() []int32 { return table.Sequence[int32](len(edges())) }),
	}
}

// RunAt finds the run that holds a row.
func RunAt(edges []int32, row int) int {
	after, _ := slices.BinarySearch(edges, int32(row)+1)
	return after - 1
}
