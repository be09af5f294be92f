package exec

import (
	"maps"

	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// relation is a set of rows: the values of some expressions.
type relation struct {
	rows    int
	columns map[*plan.Expr]*column
	owner   *env // of the node that gave it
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
	call    *CallRun   // if set, it is this call's values, in window order
}

func (c *column) get() (*table.Column, error) {
	if c.value != nil {
		return c.value, nil
	}
	var err error
	if c.picks != nil {
		c.value, err = c.gather()
	} else {
		c.value, err = c.compute()
	}
	if err != nil {
		c.value = nil
	}
	return c.value, err
}

func (c *column) gather() (*table.Column, error) {
	source, picks := c.from[0], c.picks
	for source.value == nil && source.picks != nil {
		source, picks = source.from[0], picks.after(source.picks)
	}
	values, err := source.get()
	if err != nil {
		return nil, err
	}
	rows, err := picks.get()
	if err != nil {
		return nil, err
	}
	return values.Take(rows), nil
}

func (c *column) take(picks *selection) *column { return &column{from: []*column{c}, picks: picks} }

// selection is row numbers, in which -1 makes a row of NULLs.
type selection struct {
	rows     []int32
	compute  func() ([]int32, error)
	composed map[*selection]*selection
}

func (s *selection) get() ([]int32, error) {
	if s.compute != nil {
		rows, err := s.compute()
		if err != nil {
			return nil, err
		}
		s.rows, s.compute = rows, nil
	}
	return s.rows, nil
}

// after is the selection that picks at once what first and then s pick.
func (s *selection) after(first *selection) *selection {
	if s.composed == nil {
		s.composed = map[*selection]*selection{}
	}
	if s.composed[first] == nil {
		s.composed[first] = &selection{compute: func() ([]int32, error) {
			inner, err := first.get()
			if err != nil {
				return nil, err
			}
			outer, err := s.get()
			rows := make([]int32, len(outer))
			for i, row := range outer {
				if rows[i] = -1; row >= 0 {
					rows[i] = inner[row]
				}
			}
			return rows, err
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
	return &relation{rows: r.rows, columns: maps.Clone(r.columns)}
}
