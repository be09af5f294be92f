package exec

import (
	"maps"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// relation is a set of rows: the values of some expressions.
type relation struct {
	rows    int
	columns map[*plan.Expr]*column
	owner   *env       // of the node that gave it
	window  *WindowRun // if set, these are its rows, in its order
	share   float64    // see window.Input
	indexes []index
	runs    func() []int32 // where each run of rows starts that ORDER BY ranks equal; nil if unordered
}

func newRelation(rows int) *relation { return &relation{rows: rows, columns: map[*plan.Expr]*column{}} }

// relationOf holds finished values under the given columns.
func relationOf(columns []*plan.Expr, values []*table.Column) *relation {
	rel := newRelation(values[0].Len())
	for i, value := range values {
		rel.columns[columns[i]] = &column{value: value}
	}
	return rel
}

// column is values that are computed when first read. So a column that nothing
// reads costs nothing, and one that passes several operators is gathered once.
// What it is made from is also its lineage: see Trace.
type column struct {
	value   *table.Column
	compute func() (*table.Column, error)
	from    []*column  // the columns that it is computed from, row for row
	picks   *selection // if set, it is these rows of from[0]
	passes  bool       // it is from[0] as it is
	casts   bool       // it is from[0], in the type that Spark gives it
	widens  bool       // it is from[0], as another type of integer
	call    *CallRun   // if set, it is this call's values, in window order
	same    *column    // if set, a quicker way to the same values

	// derive, if set, computes any rows of the column from those of its sources, on any goroutine.
	derive func(rows int, from []*column) (*table.Column, error)
	rows   int // with derive or call
}

func derived(rows int, from []*column, derive func(rows int, from []*column) (*table.Column, error)) *column {
	return &column{from: from, rows: rows, derive: derive, compute: func() (*table.Column, error) { return derive(rows, from) }}
}

func (c *column) quickest() *column {
	for c.value == nil && c.same != nil {
		c = c.same
	}
	return c
}

func (c *column) get() (*table.Column, error) {
	if c = c.quickest(); c.value != nil {
		return c.value, nil
	}
	if c.picks == nil {
		value, err := c.compute()
		if err == nil {
			c.value = value
		}
		return c.value, err
	}
	g, err := c.gathering()
	if err == nil {
		c.value = g.part(0, len(g.picks.rows))
	}
	return c.value, err
}

// source is what a column with picks is gathered from, at one go.
func (c *column) source() (*column, *selection) {
	source, picks := c.from[0].quickest(), c.picks
	for source.value == nil && source.picks != nil {
		source, picks = source.from[0].quickest(), picks.after(source.picks)
	}
	return source, picks
}

// gathering is a source and its picks, both computed.
type gathering struct {
	values *table.Column
	picks  *selection
}

func (c *column) gathering() (gathering, error) {
	source, picks := c.source()
	values, err := source.get()
	if err == nil {
		_, err = picks.get()
	}
	return gathering{values, picks}, err
}

func (g gathering) part(lo, hi int) *table.Column {
	if g.picks.keepsAll {
		return g.values.Slice(lo, hi)
	}
	return g.values.Take(g.picks.rows[lo:hi])
}

func (c *column) take(picks *selection) *column { return &column{from: []*column{c}, picks: picks} }

// selection is row numbers, in which -1 makes a row of NULLs.
type selection struct {
	rows     []int32
	reorders bool // it holds every row once
	keepsAll bool // and, now that it is computed, each in its own place
	compute  func() ([]int32, error)
	composed map[*selection]*selection
}

func (s *selection) get() ([]int32, error) {
	if s.compute != nil {
		rows, err := s.compute()
		if err != nil {
			return nil, err
		}
		s.rows, s.compute, s.keepsAll = rows, nil, s.reorders && slices.IsSorted(rows)
	}
	return s.rows, nil
}

// after is the selection that picks at once what first and then s pick.
func (s *selection) after(first *selection) *selection {
	if s.composed == nil {
		s.composed = map[*selection]*selection{}
	}
	if s.composed[first] == nil {
		s.composed[first] = &selection{reorders: s.reorders && first.reorders, compute: func() ([]int32, error) {
			inner, err := first.get()
			if err != nil {
				return nil, err
			}
			outer, err := s.get()
			if s.keepsAll {
				return inner, err
			}
			if first.keepsAll {
				return outer, err
			}
			return pick(inner, outer), err
		}}
	}
	return s.composed[first]
}

// take is the relation of some rows.
func (r *relation) take(rows []int32) *relation {
	taken := newRelation(len(rows))
	taken.add(r, &selection{rows: rows}, false)
	return taken
}

// add puts some rows of another relation beside these. A row of NULLs has no
// values for what was computed from the columns, so a join takes plainOnly.
func (r *relation) add(other *relation, picks *selection, plainOnly bool) {
	for e, c := range other.columns {
		if e.Op == plan.Column || !plainOnly {
			r.columns[e] = c.take(picks)
		}
	}
}

// extended is the same rows, in a relation that more columns can be added to.
func (r *relation) extended() *relation {
	return &relation{rows: r.rows, columns: maps.Clone(r.columns), window: r.window}
}
