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
	sequence   lazy
}

// Runs cuts the rows into runs. Each view of them is computed when first asked for.
type Runs struct {
	pool   par.Pool
	sorted order.Sorted
	level  order.Level

	edges, start, end, index lazy
}

type lazy struct {
	once    sync.Once
	numbers []int32
}

func (l *lazy) get(compute func() []int32) []int32 {
	l.once.Do(func() { l.numbers = compute() })
	return l.numbers
}

// NewLayout reads a layout off sorted rows.
func NewLayout(pool par.Pool, sorted order.Sorted) *Layout {
	return &Layout{
		Rows:       len(sorted.Breaks),
		Partitions: Runs{pool: pool, sorted: sorted, level: order.Partition},
		Peers:      Runs{pool: pool, sorted: sorted, level: order.Peer},
	}
}

// numbers counts from 0 to Rows.
func (l *Layout) numbers() []int32 {
	return l.sequence.get(func() []int32 { return table.Sequence[int32](l.Rows + 1) })
}

// Edges gives where each run starts, and last the row count.
func (r *Runs) Edges() []int32 {
	return r.edges.get(func() []int32 { return r.sorted.Starts(r.level) })
}

// Start gives for each row where its run starts.
func (r *Runs) Start() []int32 { return r.start.get(func() []int32 { return r.perRow(r.Edges()) }) }

// End gives for each row where the next run starts.
func (r *Runs) End() []int32 { return r.end.get(func() []int32 { return r.perRow(r.Edges()[1:]) }) }

// Index gives for each row the number of its run.
func (r *Runs) Index() []int32 {
	return r.index.get(func() []int32 { return r.perRow(table.Sequence[int32](len(r.Edges()))) })
}

// perRow gives each row the value of its run.
func (r *Runs) perRow(values []int32) []int32 {
	const longRun = 32 // so many rows are worth a mispredicted end of a loop
	edges, breaks, level := r.Edges(), r.sorted.Breaks, r.level
	out := make([]int32, len(breaks))
	r.pool.For(len(out), func(lo, hi int) {
		run := RunAt(edges, lo)
		if len(edges)*longRun <= len(out) {
			for ; lo < hi; run++ {
				end := min(int(edges[run+1]), hi)
				table.Fill(out[lo:end], values[run])
				lo = end
			}
			return
		}
		out[lo] = values[run]
		rest := out[lo+1 : hi]
		for i, differs := range breaks[lo+1 : hi] {
			run += table.OneIf(differs <= level)
			rest[i] = values[run]
		}
	})
	return out
}

// RunAt finds the run that holds a row.
func RunAt(edges []int32, row int) int {
	after, _ := slices.BinarySearch(edges, int32(row)+1)
	return after - 1
}
