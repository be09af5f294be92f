package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/plan"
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

// Distance is how many times the rows were moved between the window and the result.
func (o Origin) Distance() int { return len(o.path) }

// SameRows reports whether two origins lead every row of the result to the same row of the same window.
func (o Origin) SameRows(other Origin) bool {
	return o.WindowRun == other.WindowRun && slices.Equal(o.path, other.path)
}

// Trace finds the window calls that one output of a computed query is made
// from, row for row. It sees through expressions, subqueries, CTEs, joins, filters and sorts.
func (r *Run) Trace(query *plan.Query, output int) (origins []Origin) {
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
				walk(source, path, direct && c.passes)
			}
		}
	}
	walk(r.top.column(r.top.done[query.Node], query.Outputs[output]), nil, true)
	return origins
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
