package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// WindowRun is the rows that one window saw, in its order.
type WindowRun struct {
	Spec   *plan.Spec
	Layout *window.Layout // nil until the sort is needed

	env       *env
	input     *relation
	order     *selection // of the input
	positions *selection // the reverse of order
	numbering *order.Numbering
	rows      *relation // the input, in that order
	sorted    order.Sorted
	frames    map[plan.Frame]*window.Frames
}

// CallRun is one call over a WindowRun.
type CallRun struct {
	*WindowRun
	Call   *plan.Call
	values *column
}

func (e *env) newWindowRun(spec *plan.Spec, input *relation) *WindowRun {
	w := &WindowRun{Spec: spec, env: e, input: input, rows: newRelation(input.rows)}
	w.order = &selection{reorders: true, compute: func() ([]int32, error) {
		err := w.Sort()
		return w.sorted.Rows, err
	}}
	w.positions = &selection{reorders: true, compute: func() ([]int32, error) {
		err := w.Sort()
		return w.sorted.Positions(), err
	}}
	w.rows.add(input, w.order, false)
	w.rows.window = w
	return w
}

func (e *env) window(node *plan.Window, input *relation) (*relation, error) {
	var main *WindowRun
	var rel *relation
	for _, spec := range node.Specs {
		if node.InTurn && main != nil {
			main, input = nil, rel
		}
		w := e.newWindowRun(spec, input)
		// A large sort waits, since the next operator may have a shortcut.
		if node.Fragile || main == nil && input.rows <= e.pool.Grain() {
			if err := w.Sort(); err != nil {
				return nil, err
			}
			e.TiesRemain = e.TiesRemain || node.Fragile && spec.TieBreak != nil && slices.Contains(w.sorted.Breaks, order.Same)
		}
		if main == nil {
			main, rel = w, w.rows.extended()
		}
		// Each window sorts the input itself, so that its ties fall in input order.
		for _, call := range spec.Calls {
			run := w.newCall(call)
			if e == e.top {
				e.calls[call] = run
			}
			if rel.columns[call.Out] = run.values; w != main {
				rel.columns[call.Out] = run.inInput().take(main.order)
			}
		}
	}
	return rel, nil
}

// Sort puts the rows in window order, if they are not yet.
func (w *WindowRun) Sort() error {
	if w.Layout != nil {
		return nil
	}
	if earlier := w.env.sortedAlike(w.input, w.Spec); earlier != nil {
		err := earlier.Sort()
		if err == nil {
			w.setSorted(earlier.sorted.InPlace())
		}
		return err
	}
	sorted, err := w.env.sorted(w.input, w.Spec)
	if err == nil {
		w.setSorted(sorted)
	}
	return err
}

func (w *WindowRun) setSorted(sorted order.Sorted) {
	w.sorted, w.Layout, w.frames = sorted, window.NewLayout(w.env.pool, sorted), map[plan.Frame]*window.Frames{}
}

// Values gives an expression's values over the window's input, in window order.
func (w *WindowRun) Values(expr *plan.Expr) (*table.Column, error) { return w.env.value(w.rows, expr) }

// Result gives the call's values, in window order.
func (c *CallRun) Result() (*table.Column, error) { return c.values.get() }

// Input gives what the call's kernel reads.
func (c *CallRun) Input() (*window.Input, error) {
	in, err := c.unframed()
	if err == nil && c.Call.Frame != nil {
		in.Frames, err = c.framesOf(*c.Call.Frame)
	}
	return in, err
}

func (c *CallRun) unframed() (*window.Input, error) {
	if err := c.Sort(); err != nil {
		return nil, err
	}
	in, err := c.env.input(c.rows, c.Call)
	if err != nil {
		return nil, err
	}
	in.Layout = c.Layout
	return in, nil
}

func (w *WindowRun) newCall(call *plan.Call) *CallRun {
	c := &CallRun{WindowRun: w, Call: call}
	c.values = &column{call: c, rows: w.rows.rows, compute: c.compute}
	return c
}

func (c *CallRun) compute() (*table.Column, error) {
	if c.rows.rows == 0 {
		return table.Empty(c.Call.Out.Type), nil
	}
	if c.rows.rows <= c.env.pool.Grain() {
		return c.atOnce()
	}
	values, err := c.env.inPieces([]*column{c.values})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

func (c *CallRun) atOnce() (*table.Column, error) {
	if c.Call.Func.Class != fn.Aggregate || !c.Call.Frame.IsWholePartition() {
		in, err := c.Input()
		if err != nil {
			return nil, err
		}
		return kernel(c.Call, in)
	}
	// One value per partition, as under GROUP BY.
	in, err := c.unframed()
	if err != nil {
		return nil, err
	}
	in.Frames = window.Groups(c.Layout.Partitions.Edges())
	perPartition, err := kernel(c.Call, in)
	if err != nil {
		return nil, err
	}
	return perPartition.Take(c.Layout.Partitions.Index()), nil
}

// framesOf finds the frames once for all the calls that share them.
func (w *WindowRun) framesOf(frame plan.Frame) (*window.Frames, error) {
	key := frame
	key.Start.Span, key.End.Span = diag.Span{}, diag.Span{}
	if frames, ok := w.frames[key]; ok {
		return frames, nil
	}
	bounds, err := each([]plan.Bound{frame.Start, frame.End}, func(bound plan.Bound) (found window.Bound, err error) {
		found = window.Bound{Kind: bound.Kind, Span: bound.Span}
		if frame.Unit != syntax.Range && bound.Value != nil && bound.Value.Op == plan.Const {
			found.Value = bound.Value.Value
			return found, nil
		}
		if found.Key, err = w.Values(bound.Key); err == nil {
			found.Value, err = w.Values(bound.Value)
		}
		return found, err
	})
	if err != nil {
		return nil, err
	}
	spec := window.Spec{Unit: frame.Unit, Start: bounds[0], End: bounds[1], Exclude: frame.Exclude, Desc: w.Spec.Order != nil && w.Spec.Order[0].Desc}
	frames, err := w.Layout.Frames(w.env.pool, spec)
	if err == nil {
		w.frames[key] = frames
	}
	return frames, err
}
