package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the ways round a window's sort, for the operator that reads the window's rows. Columns keep their lineage
// through the whole window, which is sorted if something needs that after all: another kind of call, or an explanation.

// shortcut is some rows of a window, in some order.
type shortcut struct {
	of        *WindowRun
	rows      int
	positions *selection             // of the rows, in window order
	input     func(*column) *column  // gives the rows of a column of the window's input
	call      func(*CallRun) *column // gives those of a call, or nil
	known     map[*column]*column
}

func (s shortcut) relation(whole *relation) *relation {
	s.known = map[*column]*column{}
	rel := newRelation(s.rows)
	for expr, c := range whole.columns {
		rel.columns[expr] = s.column(c)
	}
	return rel
}

func (s shortcut) column(c *column) *column {
	if known := s.known[c]; known != nil {
		return known
	}
	taken := c.take(s.positions)
	switch s.known[c] = taken; {
	case c.picks == s.of.order:
		taken.same = s.input(c.from[0])
	case c.call != nil && c.call.WindowRun == s.of:
		taken.same = s.call(c.call)
	case c.derive != nil && c.value == nil:
		from := make([]*column, len(c.from))
		for i, source := range c.from {
			from[i] = s.column(source)
		}
		taken.same = derived(s.rows, from, c.derive)
	}
	return taken
}

// unsortedWindow is the window whose rows a relation holds, if it has not been sorted yet.
func (r *relation) unsortedWindow() *WindowRun {
	if r.window == nil || r.window.Layout != nil {
		return nil
	}
	return r.window
}

// withinHeads drops rows that lie too deep in their partitions to meet a condition on a rank.
func (e *env) withinHeads(rel *relation, conditions []*plan.Expr) (*relation, error) {
	w := rel.unsortedWindow()
	if w == nil {
		return rel, nil
	}
	for _, condition := range conditions {
		rank, most := condition.Ceiling()
		if rank == nil {
			continue
		}
		c := e.column(rel, rank)
		for c.passes || c.widens {
			c = c.from[0]
		}
		if c.call != nil && c.call.WindowRun == w && countsRowsAhead(c.call.Call) {
			return w.heads(rel, int(min(max(most, 1), table.MaxRows)))
		}
	}
	return rel, nil
}

func countsRowsAhead(call *plan.Call) bool {
	return slices.Contains([]string{"row_number", "rank", "dense_rank"}, call.Func.Name) && call.Order == nil && call.Filter == nil
}

// heads gives some of the window's rows, among them the first k groups of peers of each partition.
func (w *WindowRun) heads(rel *relation, k int) (*relation, error) {
	keys, err := w.env.keysOf(w.input, w.Spec)
	if err != nil {
		return nil, err
	}
	sorted, positions, ok := order.Heads(w.env.pool, rel.rows, k, keys...)
	if !ok {
		return rel, nil
	}
	small := w.env.newWindowRun(w.Spec, w.input.take(sorted.Rows))
	small.setSorted(sorted.InPlace())
	rows := &selection{rows: sorted.Rows}
	heads := shortcut{
		of: w, rows: len(positions), positions: &selection{rows: positions},
		input: func(c *column) *column { return c.take(rows) },
		call: func(c *CallRun) *column {
			if !countsRowsAhead(c.Call) {
				return nil
			}
			return small.newCall(c.Call).values
		},
	}.relation(rel)
	if rel.runs != nil {
		heads.runs = small.runs
	}
	return heads, w.env.pool.Err()
}

// inAnyOrder gives the rows in the order that is quickest, for an operator that has no use for it.
func inAnyOrder(rel *relation) *relation {
	w := rel.unsortedWindow()
	if w == nil || w.numbered() == nil {
		return rel
	}
	return shortcut{of: w, rows: rel.rows, positions: w.positions, input: func(c *column) *column { return c }, call: (*CallRun).inInput}.relation(rel)
}

// filterBeforeSorting filters a window's rows where they lie, if its calls allow, and brings only those that are left together.
func (e *env) filterBeforeSorting(node *plan.Filter, input *relation) (*relation, error) {
	unsorted := inAnyOrder(input)
	if unsorted == input || input.window.Spec.Order != nil || input.window.Spec.TieBreak != nil || slices.ContainsFunc(node.Conditions, dependsOnEnv) {
		return e.filter(node, input)
	}
	// The partition's number goes through the filter as one more column.
	partition, numbers := &plan.Expr{Op: plan.Column, Type: table.Integer.Type()}, input.window.numbering
	all := &column{value: table.New(partition.Type, table.Sequence[int64](len(numbers.Firsts)), nil)}
	unsorted.columns[partition] = all.take(&selection{rows: numbers.Of})
	left, err := e.filter(node, unsorted)
	if err != nil {
		return nil, err
	}
	return e.newWindowRun(&plan.Spec{Partition: []*plan.Expr{partition}}, left).rows, nil
}

// numbered gives each input row's partition, if that is all that every call needs and there are few enough; else nil.
// A key that fails is left for the sort to report.
func (w *WindowRun) numbered() *order.Numbering {
	needsOrder := func(call *plan.Call) bool { return !accumulates(call) || !call.Frame.IsWholePartition() }
	if w.numbering != nil || w.input.rows <= w.env.pool.Grain() || slices.ContainsFunc(w.Spec.Calls, needsOrder) {
		return w.numbering
	}
	if keys, err := w.env.keysOf(w.input, &plan.Spec{Partition: w.Spec.Partition, NullsLead: w.Spec.NullsLead}); err == nil {
		w.numbering = order.Number(w.env.pool, w.input.rows, keys...)
	}
	return w.numbering
}

// inInput is the call's values in the order of the window's input.
func (c *CallRun) inInput() *column {
	values := c.values.take(c.positions)
	if groups := c.numbered(); groups != nil {
		perPartition := &column{compute: func() (*table.Column, error) { return c.env.accumulate(c.input, c.Call, groups) }}
		values.same = perPartition.take(&selection{rows: groups.Of})
	}
	return values
}

// sortedAlike is the window that has already put a relation's rows in the order of a spec, or nil.
func (e *env) sortedAlike(rel *relation, spec *plan.Spec) *WindowRun {
	w := rel.window
	if w == nil || spec.NullsLead != w.Spec.NullsLead {
		return nil
	}
	sameValues := func(ours, theirs *plan.Expr) bool {
		c := e.column(rel, ours)
		for c.passes {
			c = c.from[0]
		}
		return c.picks == w.order && c.from[0] == w.input.columns[theirs]
	}
	sameKey := func(ours, theirs plan.SortKey) bool {
		return ours.Desc == theirs.Desc && ours.NullsFirst == theirs.NullsFirst && sameValues(ours.Expr, theirs.Expr)
	}
	if slices.EqualFunc(spec.Partition, w.Spec.Partition, sameValues) &&
		slices.EqualFunc(spec.Order, w.Spec.Order, sameKey) && slices.EqualFunc(spec.TieBreak, w.Spec.TieBreak, sameKey) {
		return w
	}
	return nil
}
