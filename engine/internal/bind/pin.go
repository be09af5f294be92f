package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Pinning breaks every tie that a query leaves open by the remaining columns, in
// two ways at once. The text gets longer ORDER BYs, for another engine to read
// with no help from this binder. The plan gets tie-breaks that leave its peers,
// frames and kernels as they were, so a fault in those still shows.

// Pins is what pinning did to a statement.
type Pins struct {
	Open     bool
	Obstacle string // why some open order could not be pinned
	Loose    string // why the text leaves open an order that the plan pins
	edits    []syntax.Edit
}

// Apply gives the pinned text of a part of the source.
func (p Pins) Apply(source string, span diag.Span) string {
	return syntax.Splice(source, span, p.edits)
}

func (b *binder) edit(at diag.Span, text string) {
	b.Pins.Open, b.Pins.edits = true, append(b.Pins.edits, syntax.Edit{Span: at, Text: text})
}

func (b *binder) insert(at int, text string) { b.edit(diag.Span{Start: at, End: at}, text) }

func (b *binder) cannotPin(why string) { b.Pins.Open, b.Pins.Obstacle = true, why }

// tieBreak is keys that order rows completely, in the plan and as SQL.
type tieBreak struct {
	keys  []plan.SortKey
	texts []string
}

func (b *binder) newTieBreak(exprs []*plan.Expr, texts []string) (t tieBreak) {
	// Floats come last, because two engines may round them apart.
	for _, floats := range []bool{false, true} {
		for i, e := range exprs {
			if e.Type.IsFloat() != floats || e.Op == plan.Const {
				continue
			}
			key, text := plan.SortKey{Expr: e}, texts[i]
			if b.Pin == syntax.Descending {
				key.Desc, key.NullsFirst, text = true, true, text+" DESC NULLS FIRST"
			} else if b.isSpark() {
				text += " NULLS LAST"
			}
			t.keys, t.texts = append(t.keys, key), append(t.texts, text)
		}
	}
	return t
}

// rowTieBreak orders the rows of FROM.
func (s scope) rowTieBreak() tieBreak {
	columns := s.numbered()
	texts := mapped(columns, func(f field) string { return f.sql(s.Dialect) })
	if _, isJoin := s.block.Syntax.From.(*syntax.Join); !isJoin && !s.PinForSpark {
		for i := range texts {
			texts[i] = "#" + itoa(i+1) // which holds even where the engines name a column differently
		}
	}
	return s.newTieBreak(columns.exprs(), texts)
}

// pinArguments extends the ORDER BY among a call's arguments.
func (s scope) pinArguments(call *plan.Call, texts []string) {
	e, lead := call.Syntax, " ORDER BY "
	if e.OrderBy != nil {
		lead = ", "
	}
	if len(texts) > 0 && s.PinForSpark && s.isSpark() {
		s.Pins.Open, s.Pins.Loose = true, "Spark has no way to fix the order in which "+e.Name.Text+" meets tied rows."
	} else if len(texts) > 0 {
		s.insert(e.ArgsEnd, lead+strings.Join(texts, ", "))
	}
}

// pinByValue pins the calls that see only distinct values, and reports whether this is one.
func (s scope) pinByValue(call *plan.Call) bool {
	if !call.Distinct && call.Func.Name != "mode" {
		return false
	}
	if e := call.Syntax; e.OrderBy == nil {
		value := s.newTieBreak([]*plan.Expr{s.expr(e.Args[0])}, []string{e.Args[0].Pos().Text(s.Source)})
		call.Order = value.keys
		s.pinArguments(call, value.texts)
	} else if uncast(call.Order[0].Expr) != uncast(call.Args[0]) {
		s.cannotPin(call.Func.Name + " looks at distinct values, but is ordered by something else.")
	}
	return true
}

func (s scope) pinAggregate(call *plan.Call) {
	if s.Pin == syntax.NoDirection || !call.Func.Is(fn.FollowsOrder) || s.in(inAggregate).pinByValue(call) {
		return
	}
	rows := s.rowTieBreak()
	call.Order = append(call.Order, rows.keys...)
	s.pinArguments(call, rows.texts)
}

// openCall is a window call whose value can depend on the order of peers.
type openCall struct {
	call *plan.Call
	spec *plan.Spec
	// countsRows is set if the window's own order must be extended, and readsOrder if the arguments' must.
	countsRows, readsOrder bool
}

func (s scope) pinWindowCall(call *plan.Call, spec *plan.Spec) {
	if s.Pin == syntax.NoDirection {
		return
	}
	open, frame := openCall{call: call, spec: spec}, call.Frame
	if frame == nil {
		open.countsRows = call.Func.Is(fn.FollowsOrder)
	} else {
		open.countsRows = frame.Unit == syntax.Rows && (frame.Start.Kind != syntax.UnboundedPreceding || frame.End.Kind != syntax.UnboundedFollowing)
		open.readsOrder = call.Func.Is(fn.FollowsOrder) && !s.in(inWindow).pinByValue(call) && (!open.countsRows || call.Order != nil)
	}
	if open.countsRows || open.readsOrder {
		s.block.openCalls = append(s.block.openCalls, open)
	}
}

// pinWindows waits until the whole SELECT is bound, when it is known what rows its windows see.
func (s scope) pinWindows() {
	blk := s.block
	if blk.openCalls == nil {
		return
	}
	rows := s.rowTieBreak()
	if blk.isGrouped {
		rows = s.newTieBreak(blk.groupKeys, blk.groupTexts)
	}
	if rows.keys == nil {
		return
	}
	textOf := func(at diag.Span) string { return s.Pins.Apply(s.Source, at) }
	for _, open := range blk.openCalls {
		call, over := open.call, open.call.Over
		open.spec.TieBreak, s.Pins.Open = rows.keys, true
		blk.window.Fragile = blk.window.Fragile || len(blk.openCalls) > 1 && (open.spec != blk.openCalls[0].spec || open.readsOrder)
		order := append(mapped(over.OrderBy, func(item syntax.OrderItem) string { return textOf(item.Span) }), rows.texts...)
		byWindow := s.PinForSpark && open.readsOrder && followsLongerOrder(call)
		if open.readsOrder && !byWindow {
			s.pinArguments(call, order)
		}
		if !open.countsRows && !byWindow {
			continue
		}
		if frame := call.Frame; frame != nil && (frame.Exclude == syntax.ExcludeGroup || frame.Exclude == syntax.ExcludeTies) {
			s.cannotPin("A ROWS frame with " + frame.Exclude.String() + " depends on the order of tied rows, and a longer ORDER BY would change which rows it excludes.")
			continue
		}
		clauses := syntax.WindowText{OrderBy: order, PartitionBy: mapped(over.PartitionBy, func(e syntax.Expr) string { return textOf(e.Pos()) })}
		if byWindow && seesWholePartition(call) {
			clauses.Frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
		} else if call.Frame != nil && !byWindow {
			clauses.Frame = textOf(over.Frame.Span)
		}
		s.edit(call.Syntax.Over.Span, clauses.String())
	}
}

func seesWholePartition(call *plan.Call) bool {
	frame := call.Frame
	return frame.Start.Kind == syntax.UnboundedPreceding && frame.End.Kind == syntax.UnboundedFollowing || frame.Unit != syntax.Rows && call.Over.OrderBy == nil
}

// followsLongerOrder reports whether a longer ORDER BY in the window, which parts its peers, would change nothing but the order that the call reads.
func followsLongerOrder(call *plan.Call) bool {
	frame := call.Frame
	takesFirstRow := (call.Func.Name == "first_value" || call.Func.Name == "first") && !call.IgnoreNulls && call.Filter == nil &&
		frame.Start.Kind == syntax.UnboundedPreceding && frame.End.Kind == syntax.CurrentRow
	return call.Order == nil && frame.Exclude == syntax.ExcludeNoOthers && (takesFirstRow || seesWholePartition(call))
}

// pinEnding settles which rows LIMIT and DISTINCT ON keep.
func (s scope) pinEnding(end *ending, tail *syntax.Query, query *plan.Query, distinctOn bool) {
	if s.Pin == syntax.NoDirection {
		return
	}
	for _, key := range end.sort.Keys {
		if end.distinct != nil && !distinctOn && !slices.Contains(query.Outputs, key.Expr) {
			s.cannotPin("SELECT DISTINCT is ordered by a value that it does not return, so which row's value counts is open.")
		}
	}
	if _, all := firstOr(mapped(tail.OrderBy, func(item syntax.OrderItem) syntax.Expr { return item.Expr })).(*syntax.Star); all ||
		tail.Limit == nil && tail.Offset == nil && !distinctOn {
		return
	}
	places := make([]string, len(query.Outputs))
	for i := range places {
		places[i] = itoa(i + 1)
	}
	outputs := s.newTieBreak(query.Outputs, places)
	switch end.sort.TieBreak = outputs.keys; {
	case outputs.keys == nil:
	case tail.OrderBy != nil:
		s.insert(tail.OrderBy[len(tail.OrderBy)-1].Span.End, ", "+strings.Join(outputs.texts, ", "))
	default:
		s.insert(afterParentheses(s.Source, tail.Body.Pos().End, tail.Span.End), " ORDER BY "+strings.Join(outputs.texts, ", ")+" ")
	}
}

// afterParentheses skips the closing parentheses and comments at the start of a part of the source.
func afterParentheses(source string, from, to int) int {
	rest := source[from:max(from, to)]
	for _, token := range syntax.Tokens(rest) {
		if token.Kind != syntax.CommentToken && token.Span.Text(rest) != ")" {
			return from + token.Span.Start
		}
	}
	return max(from, to)
}

// pinView writes a view's pinned query in place of its name.
func (b *binder) pinView(view Relation, ref *syntax.TableRef, inner Pins, names []string) {
	if inner.edits == nil {
		return
	}
	if view.Dialect != b.Dialect {
		b.cannotPin("The view " + view.Name + " is written in another dialect.")
	}
	names = mapped(renamed(names, ref.Alias.Columns), b.Dialect.Identifier)
	b.edit(ref.Span, "("+inner.Apply(view.Source, view.View.Query.Span)+") AS "+
		b.Dialect.Identifier(cmp.Or(ref.Alias.Name.Text, ref.Name.Text))+"("+strings.Join(names, ", ")+")")
}
