package bind

import (
	"cmp"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// defineWindows reads a WINDOW clause. A definition may refine those before it.
func (blk *Block) defineWindows(defined []syntax.NamedWindow) {
	for _, named := range defined {
		if indexOfName(blk.windowNames, named.Name.Text) >= 0 {
			fail(named.Name.Span, "The window %s is defined twice.", named.Name.Text)
		}
		blk.windows = append(blk.windows, blk.writeOut(named.Window))
		blk.windowNames = append(blk.windowNames, named.Name.Text)
	}
}

// writeOut gives a window with the parts of the named window that it refines.
func (blk *Block) writeOut(w *syntax.Window) *syntax.Window {
	name := w.Base
	if name.Text == "" {
		return w
	}
	i := indexOfName(blk.windowNames, name.Text)
	if i < 0 {
		diag.Bail(diag.Invalidf(name.Span, "There is no window named %s here.", name.Text).Coded("unknown-window").
			Hintf("Define it in this SELECT, after FROM and WHERE: WINDOW %s AS (PARTITION BY … ORDER BY …).", syntax.QuoteName(name.Text)).
			Suggest(name.Text, blk.windowNames))
	}
	full := *blk.windows[i]
	refuse := func(cause, hint string) {
		diag.Bail(diag.Invalidf(w.Span, "The window %s %s", name.Text, cause).Hintf("%s", hint))
	}
	switch {
	case w.Bare:
		return &full
	case full.Frame != nil:
		refuse("has a frame, so it cannot be refined.", "Use it as it is, without parentheses, or define it without the frame.")
	case w.PartitionBy != nil && full.PartitionBy != nil:
		refuse("already has a PARTITION BY.", "A window that refines another can only add the parts that it lacks.")
	case w.OrderBy != nil && full.OrderBy != nil:
		refuse("already has an ORDER BY.", "A window that refines another can only add the parts that it lacks.")
	}
	if w.PartitionBy != nil {
		full.PartitionBy = w.PartitionBy
	}
	if w.OrderBy != nil {
		full.OrderBy = w.OrderBy
	}
	full.Frame = w.Frame
	return &full
}

// frame binds a window's frame, or writes out the default one.
func (s scope) frame(over *syntax.Window, spec *plan.Spec) plan.Frame {
	written := cmp.Or(s.block.frames[over.Frame], over.Frame)
	if written == nil {
		frame := plan.Frame{Unit: syntax.Range, Start: plan.Bound{Kind: syntax.UnboundedPreceding}, End: plan.Bound{Kind: syntax.CurrentRow}}
		if spec.Order == nil {
			frame.End.Kind = syntax.UnboundedFollowing // all rows are peers
		}
		return frame
	}
	return plan.Frame{Unit: written.Unit, Exclude: written.Exclude, Start: s.bound(written.Start, over, spec), End: s.bound(written.End, over, spec)}
}

func (s scope) bound(written syntax.Bound, over *syntax.Window, spec *plan.Spec) plan.Bound {
	bound := plan.Bound{Kind: written.Kind}
	if written.Offset == nil {
		return bound
	}
	if bound.Span = written.Span; over.Frame.Unit != syntax.Range {
		bound.Value = s.optional(written.Offset, table.BigInt)
		return bound
	}
	if len(spec.Order) != 1 {
		at := over.Frame.Span
		if len(spec.Order) > 1 {
			at = over.OrderBy[1].Span
		}
		diag.Bail(diag.Invalidf(at, "RANGE with an offset measures distance along one ORDER BY key, and this window has %d.", len(spec.Order)).
			Coded("range-keys").Hintf("Order by exactly one number, date or timestamp, or count rows with ROWS or GROUPS."))
	}
	key, offset := spec.Order[0].Expr, s.expr(written.Offset)
	if offset.Type.Kind == table.Null {
		fail(written.Span, "A RANGE offset cannot be NULL.")
	}
	op := "+"
	if (written.Kind == syntax.Preceding) != spec.Order[0].Desc {
		op = "-"
	}
	f := s.function(syntax.Name{Text: op})
	if _, err := f.Bind(fn.Call{Func: f, Args: []fn.Arg{argOf(key), argOf(offset)}}); err != nil || key.Type.Kind == table.Varchar {
		diag.Bail(rangeMismatch(key.Type, offset.Type, over.OrderBy[0].Span, written.Span))
	}
	edge := s.apply(f, []*plan.Expr{key, offset}, nil, written.Span)
	common := must(fn.Comparable(argOf(s.typed(key)), argOf(edge)))(written.Span)
	bound.Key, bound.Value = s.cast(key, common), s.cast(edge, common)
	return bound
}

func rangeMismatch(key, offset table.Type, keyAt, offsetAt diag.Span) error {
	err := diag.Invalidf(offsetAt, "RANGE cannot measure %s along a key of type %s.", offset, key).Coded("range-offset-type")
	switch {
	case key.IsNumeric():
		return err.Hintf("Write the offset as a number.")
	case key.IsTemporal() || key.Kind == table.Interval:
		return err.Hintf("Write the offset as an interval, such as INTERVAL 7 DAYS PRECEDING.")
	}
	return diag.Invalidf(keyAt, "RANGE with an offset measures distance along its key, and values of type %s have no distance.", key).
		Coded("range-key-type").Hintf("Cast the key to a number or a date, or count rows with ROWS or GROUPS.")
}
