package engine

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the traps that lie in a window's frame.

func (c placedCall) hasDefaultFrame() bool {
	return c.Call.Frame != nil && c.Call.Over.Frame == nil && c.Spec.Order != nil
}

func (c placedCall) isCalled(names ...string) bool { return slices.Contains(names, c.Call.Func.Name) }

func shortLastValue(c placedCall, form WindowForm) *mending {
	// With IGNORE NULLS, ending at the current row is how a value is carried forward.
	if !c.isCalled("last_value", "nth_value") || !c.hasDefaultFrame() || c.Call.IgnoreNulls && c.isCalled("last_value") || c.Call.Order != nil {
		return nil
	}
	form.Frame = fromTheStart(syntax.Rows, syntax.UnboundedFollowing)
	return &mending{form: form, rewrite: "Use the whole partition",
		message: c.head() + " sees only as far as the current row and its ties, because the default frame ends there, not at the end of the partition."}
}

func runningExtreme(c placedCall, form WindowForm) *mending {
	if !c.isCalled("max", "min") || !c.hasDefaultFrame() || c.Call.Filter != nil {
		return nil
	}
	if key := c.Spec.Order[0]; key.Expr != c.Call.Args[0] || key.Desc != c.isCalled("min") {
		return nil
	}
	form.OrderBy = nil
	return &mending{form: form, rewrite: "Drop the ORDER BY",
		message: c.head() + " only repeats each row's own value: with ORDER BY it is the extreme so far, and the rows are sorted by that very value."}
}

func peersInTotal(c placedCall, form WindowForm) *mending {
	// Under DISTINCT, one total for all tied rows is the point.
	if c.Call.Func.Class != fn.Aggregate || !c.hasDefaultFrame() || c.block.IsDistinct() || !c.hasTies() {
		return nil
	}
	form.Frame = fromTheStart(syntax.Rows, syntax.CurrentRow)
	settled := form
	settled.OrderBy = slices.Concat(form.OrderBy, c.tieBreak())
	return &mending{form: settled, tried: &form, rewrite: "Count row by row",
		message: c.firstTie() + ", and the default frame lets tied rows enter " + c.head() + " together, so they show the same value."}
}

func ignoredFrame(c placedCall, form WindowForm) *mending {
	if c.Call.Frame != nil || form.Frame == nil || form.Frame.String() == sparkFrame(c.Call) {
		return nil
	}
	message := phrase.Code(c.Call.Func.Name) + " ignores the frame " + phrase.Code(c.Call.Over.Frame.Span.Text(c.Spec.Source)) +
		" and looks at the whole partition. Spark refuses such a query."
	form.Frame = nil
	return &mending{form: form, certain: true, rewrite: "Remove the frame", message: message}
}

// sparkFrame is the one frame that Spark lets be written on a function that ignores frames.
func sparkFrame(call *plan.Call) string {
	switch call.Func.Name {
	case "lag", "lead":
		return ""
	case "cume_dist":
		return fromTheStart(syntax.Range, syntax.CurrentRow).String()
	}
	return fromTheStart(syntax.Rows, syntax.CurrentRow).String()
}

func rowsNotDays(c placedCall, form WindowForm) *mending {
	frame := c.Call.Frame
	if frame == nil || frame.Unit != syntax.Rows || c.Spec.Order == nil || frame.Start.Value == nil && frame.End.Value == nil {
		return nil
	}
	keys, err := c.Values(c.Spec.Order[0].Expr)
	if err != nil {
		return nil
	}
	pace, fault := paceOf(keys, c.Layout.Partitions.Start())
	if fault == 0 {
		return nil
	}
	form.OrderBy, form.Frame.Unit = form.OrderBy[:1], syntax.Range.String()
	for written, bound := range map[*BoundForm]plan.Bound{&form.Frame.Start: frame.Start, &form.Frame.End: frame.End} {
		if bound.Value == nil {
			continue
		}
		if bound.Value.Op != plan.Const {
			return nil
		}
		if written.Offset = "INTERVAL " + strconv.FormatInt(bound.Value.Value.Ints()[0], 10) + " " + pace.unit; bound.Value.Value.Ints()[0] != 1 {
			written.Offset += "S"
		}
	}
	what := fmt.Sprintf("jumps from %s to %s", phrase.Code(tickLabel(keys, fault-1)), phrase.Code(tickLabel(keys, fault)))
	if keys.Ints()[fault-1] == keys.Ints()[fault] {
		what = "repeats " + phrase.Code(tickLabel(keys, fault))
	}
	return &mending{form: form, rewrite: "Count " + pace.noun + " with RANGE",
		message: fmt.Sprintf("ROWS counts rows, not %s, and %s %s.", pace.noun, phrase.Code(form.OrderBy[0].Expr), what)}
}

// pace is the step of a series of dates.
type pace struct {
	unit, noun string
	// count numbers a day in the pace's steps, and gives what must be the same on all days that keep the pace.
	count func(day int64) (steps, phase int64)
}

// paces are tried coarsest first.
var paces = []pace{
	{"YEAR", "years", func(day int64) (int64, int64) {
		return int64(table.Midnight(day).Year()), int64(table.Midnight(day).Month())*32 + int64(table.Midnight(day).Day())
	}},
	{"MONTH", "months", func(day int64) (int64, int64) {
		return int64(table.Midnight(day).Year())*12 + int64(table.Midnight(day).Month()), int64(table.Midnight(day).Day())
	}},
	{"MONTH", "months", func(day int64) (int64, int64) { // the ends of months
		return int64(table.Midnight(day+1).Year())*12 + int64(table.Midnight(day+1).Month()), int64(table.Midnight(day + 1).Day())
	}},
	{"WEEK", "weeks", func(day int64) (int64, int64) { return (day + 7<<32) / 7, (day + 7<<32) % 7 }},
	{"DAY", "days", func(day int64) (int64, int64) { return day, 0 }},
}

// paceOf finds the pace of dates in window order, and the first position that is not one step from the one before, or 0.
// Timestamps count as dates only if all are midnights.
func paceOf(keys *table.Column, partitionStarts []int32) (found pace, fault int) {
	perDay := map[table.Kind]int64{table.Date: 1, table.Timestamp: table.MicrosPerDay, table.TimestampTZ: table.MicrosPerDay}[keys.Type().Kind]
	if perDay == 0 {
		return pace{}, 0
	}
	values := keys.Ints()
next:
	for _, found = range paces {
		fault = 0
		for position := 1; position < len(values); position++ {
			if keys.IsNull(position) || keys.IsNull(position-1) || int(partitionStarts[position]) == position {
				continue
			}
			if values[position]%perDay != 0 || values[position-1]%perDay != 0 {
				return pace{}, 0
			}
			before, phase := found.count(values[position-1] / perDay)
			steps, samePhase := found.count(values[position] / perDay)
			if phase != samePhase {
				continue next
			}
			if fault == 0 && steps != before+1 && steps != before-1 {
				fault = position
			}
		}
		if fault == 0 || !onlyRepeats(keys, partitionStarts) || found.unit == "DAY" {
			break
		}
	}
	return found, fault
}

// onlyRepeats reports whether no partition has two different keys, which would show their pace.
func onlyRepeats(keys *table.Column, partitionStarts []int32) bool {
	for position, value := range keys.Ints() {
		if start := int(partitionStarts[position]); !keys.IsNull(position) && !keys.IsNull(start) && value != keys.Ints()[start] {
			return false
		}
	}
	return true
}
