package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Origin is a window call that went into a column of a result.
type Origin struct {
	*CallRun
	Direct bool // the column is the call's value, and not computed from it
	path   []*selection
}

// Position is the place, in window order, of the row that a result's row came
// from. It is -1 where an outer join made the row up.
func (o Origin) Position(row int) (int, error) {
	for _, picks := range o.path {
		rows, err := picks.get()
		if err != nil {
			return 0, err
		}
		if row = int(rows[row]); row < 0 {
			break
		}
	}
	return row, nil
}

// Rows is the reverse of Position: for each place in window order, the first row of the result that came from it, or -1.
func (o Origin) Rows() ([]int32, error) {
	if len(o.path) == 0 {
		return table.Sequence[int32](o.Layout.Rows), nil
	}
	whole := o.path[0]
	for _, picks := range o.path[1:] {
		whole = whole.after(picks)
	}
	positions, err := whole.get()
	rows := slices.Repeat([]int32{-1}, o.Layout.Rows)
	for row, position := range slices.Backward(positions) {
		if position >= 0 {
			rows[position] = int32(row)
		}
	}
	return rows, err
}

// Distance is how many times the rows were moved between the window and the result.
func (o Origin) Distance() int { return len(o.path) }

// SameRows reports whether two origins lead every row of the result to the same row of the same window.
func (o Origin) SameRows(other Origin) bool {
	return o.WindowRun == other.WindowRun && slices.Equal(o.path, other.path)
}

// Trace finds the window calls that one output of a computed query is made
// from, row for row. It sees through expressions, subqueries, CTEs, joins, filters and sorts.
func (r *Run) Trace(query *plan.Query, output int) (origins []Origin, err error) {
	seen := map[*column]bool{}
	var walk func(c *column, path []*selection, direct bool)
	walk = func(c *column, path []*selection, direct bool) {
		if seen[c] {
			return
		}
		switch seen[c] = true; {
		case c.call != nil:
			origins = append(origins, Origin{c.call, direct, path})
		case c.picks != nil:
			walk(c.from[0], append(slices.Clip(path), c.picks), direct)
		default:
			for _, source := range c.from {
				walk(source, path, direct && (c.passes || c.casts))
			}
		}
	}
	walk(r.top.column(r.top.done[query.Node], query.Outputs[output]), nil, true)
	for _, origin := range origins {
		if err := origin.Sort(); err != nil {
			return nil, err
		}
	}
	return origins, nil
}

// Root identifies where an output's values are first made, so that two outputs
// that are the same column, moved about, have the same Root.
func (r *Run) Root(query *plan.Query, output int) any {
	return r.top.column(r.top.done[query.Node], query.Outputs[output]).root()
}

// Root identifies where the values of an expression over the window's input are first made.
func (w *WindowRun) Root(expr *plan.Expr) any { return w.env.column(w.input, expr).root() }

func (c *column) root() *column {
	for c.picks != nil || c.passes {
		c = c.from[0]
	}
	return c
}

// RowCount counts the rows of a node that the run has computed once. It reports false for
// one that was never needed, or that was computed anew for each row of an outer query.
func (r *Run) RowCount(node plan.Node) (int, bool) {
	rel, ok := r.top.done[node]
	if !ok {
		return 0, false
	}
	return rel.rows, true
}

// Peek gives one row of a value that a computed node holds, or nil if it holds no such value.
func (r *Run) Peek(node plan.Node, expr *plan.Expr, row int) (*table.Column, error) {
	c := r.top.done[node].columns[expr]
	if c == nil {
		return nil, nil
	}
	return c.take(&selection{rows: []int32{int32(row)}}).get()
}

// Call finds the run of a window call, with its rows in order. It is nil where RowCount reports false.
func (r *Run) Call(call *plan.Call) (*CallRun, error) {
	run := r.calls[call]
	if run == nil {
		return nil, nil
	}
	return run, run.Sort()
}

// Sample gives expressions' values on some rows of the window's input, without gathering the others.
func (w *WindowRun) Sample(positions []int32, exprs ...*plan.Expr) ([]*table.Column, error) {
	return w.env.values(w.rows.take(positions), exprs)
}

// Pool is the cores that the window may use.
func (w *WindowRun) Pool() par.Pool { return w.env.pool }

// Around gives the partition and the peers of a place in window order.
func (w *WindowRun) Around(position int) (partition, peers window.Interval) {
	runOf := func(edges []int32) window.Interval {
		run := window.RunAt(edges, position)
		return window.Interval{Lo: int(edges[run]), Hi: int(edges[run+1])}
	}
	return runOf(w.Layout.Partitions.Edges()), runOf(w.Layout.Peers.Edges())
}
