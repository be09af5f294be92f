package engine

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// WindowForm is a window's clauses, each part as SQL, for controls that change them.
type WindowForm struct {
	PartitionBy []string   `json:"partition_by"`
	OrderBy     []OrderKey `json:"order_by"`
	Frame       *FrameForm `json:"frame"` // nil if none is written

	// Rewrite ignores the rest, which says what controls can offer.
	Columns []string   `json:"columns,omitempty"` // of the window's input
	Implied *FrameForm `json:"implied,omitempty"` // the frame that applies if none is written; nil if the function ignores frames
	Step    string     `json:"step,omitempty"`    // a RANGE offset that suits the key, such as "INTERVAL 1 DAY"
}

// OrderKey is a key of a WindowForm.
type OrderKey struct {
	Expr  string `json:"expr"`
	Desc  bool   `json:"desc,omitempty"`
	Nulls string `json:"nulls,omitempty"` // FIRST, LAST, or empty if it is not written
}

// FrameForm is the frame of a WindowForm.
type FrameForm struct {
	Unit    string    `json:"unit"` // ROWS, RANGE or GROUPS
	Start   BoundForm `json:"start"`
	End     BoundForm `json:"end"`
	Exclude string    `json:"exclude,omitempty"` // EXCLUDE CURRENT ROW, EXCLUDE GROUP or EXCLUDE TIES
}

// BoundForm is an end of a FrameForm.
type BoundForm struct {
	Offset string `json:"offset,omitempty"` // of PRECEDING and FOLLOWING
	Kind   string `json:"kind"`             // UNBOUNDED PRECEDING, PRECEDING, CURRENT ROW, FOLLOWING or UNBOUNDED FOLLOWING
}

func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func (k OrderKey) direction() string { return map[bool]string{false: "ASC", true: "DESC"}[k.Desc] }

// String writes the key as SQL.
func (k OrderKey) String() string {
	text := k.Expr
	if k.Desc {
		text += " DESC"
	}
	if k.Nulls != "" {
		text += " NULLS " + k.Nulls
	}
	return text
}

// String writes the frame as SQL. A nil frame is no text.
func (f *FrameForm) String() string {
	if f == nil {
		return ""
	}
	return words(f.Unit, "BETWEEN", f.Start.Offset, f.Start.Kind, "AND", f.End.Offset, f.End.Kind, f.Exclude)
}

func (f WindowForm) text() syntax.WindowText {
	text := syntax.WindowText{PartitionBy: f.PartitionBy, Frame: f.Frame.String()}
	for _, key := range f.OrderBy {
		text.OrderBy = append(text.OrderBy, key.String())
	}
	return text
}

var nullOrders = map[syntax.NullOrder]string{syntax.NullsFirst: "FIRST", syntax.NullsLast: "LAST"}

func formOfWindow(over *syntax.Window, source string) (form WindowForm) {
	for _, key := range over.PartitionBy {
		form.PartitionBy = append(form.PartitionBy, key.Pos().Text(source))
	}
	for _, item := range over.OrderBy {
		form.OrderBy = append(form.OrderBy, OrderKey{item.Expr.Pos().Text(source), item.Direction == syntax.Descending, nullOrders[item.Nulls]})
	}
	if over.Frame == nil {
		return form
	}
	boundOf := func(bound syntax.Bound) BoundForm {
		if bound.Offset == nil {
			return BoundForm{Kind: bound.Kind.String()}
		}
		return BoundForm{bound.Offset.Pos().Text(source), bound.Kind.String()}
	}
	form.Frame = &FrameForm{Unit: over.Frame.Unit.String(), Start: boundOf(over.Frame.Start), End: boundOf(over.Frame.End)}
	if over.Frame.Exclude != syntax.ExcludeNoOthers {
		form.Frame.Exclude = over.Frame.Exclude.String()
	}
	return form
}

// fromTheStart is the frame from the start of the partition to some end.
func fromTheStart(unit syntax.FrameUnit, end syntax.BoundKind) *FrameForm {
	return &FrameForm{Unit: unit.String(), Start: BoundForm{Kind: syntax.UnboundedPreceding.String()}, End: BoundForm{Kind: end.String()}}
}

func impliedFrame(call *plan.Call) *FrameForm {
	if call.Over.OrderBy == nil {
		return fromTheStart(syntax.Rows, syntax.UnboundedFollowing)
	}
	return fromTheStart(syntax.Range, syntax.CurrentRow)
}

func (r *Result) formOf(origin exec.Origin) *WindowForm {
	block := r.statement.facts.BlockOf(origin.Spec)
	if block == nil {
		return nil
	}
	form := formOfWindow(origin.Call.Over, origin.Spec.Source)
	for _, column := range origin.Spec.Input.Outputs {
		if sql := block.SQL(column, r.statement.options.Dialect); sql != "" {
			form.Columns = append(form.Columns, sql)
		}
	}
	if form.Step = "1"; origin.Call.Frame != nil {
		form.Implied = impliedFrame(origin.Call)
	}
	if order := origin.Spec.Order; order != nil && order[0].Expr.Type.IsTemporal() {
		form.Step = "INTERVAL 1 DAY"
	}
	return &form
}

// Rewrite gives the edits to the statement's source that make the window behind a value the one described.
func (r *Result) Rewrite(q Question, form WindowForm) ([]syntax.Edit, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s, err := r.subjectOf(q.Column, q.Call)
	if err != nil {
		return nil, err
	}
	block := r.statement.facts.BlockOf(s.Spec)
	if block == nil {
		return nil, diag.Invalidf(diag.Span{}, "This window is written in a view, so it must be changed there.")
	}
	return reshape(block, s.Spec.Source, []*plan.Call{s.Call}, form, true), nil
}

// reshape gives some calls, which are written with one window, another. A named window is changed where it is
// defined if no other call would mind; if shared is set, the others mind only a frame that they would ignore.
func reshape(block *bind.Block, source string, calls []*plan.Call, form WindowForm, shared bool) (edits []syntax.Edit) {
	old, text, use := formOfWindow(calls[0].Over, source).text(), form.text(), calls[0].Syntax.Over
	sameKeys := slices.Equal(old.PartitionBy, text.PartitionBy) && slices.Equal(old.OrderBy, text.OrderBy)
	written := text.String()
	for _, named := range block.Syntax.Windows {
		if !bind.SameName(named.Name.Text, use.Base.Text) {
			continue
		}
		minds := func(other *plan.Call) bool {
			over := other.Syntax.Over
			if !bind.SameName(over.Base.Text, named.Name.Text) || slices.Contains(calls, other) {
				return false
			}
			return !shared || !over.Bare || other.Frame == nil && form.Frame != nil
		}
		refined := slices.ContainsFunc(block.Syntax.Windows, func(other syntax.NamedWindow) bool { return bind.SameName(other.Window.Base.Text, named.Name.Text) })
		if use.Bare && !refined && !slices.ContainsFunc(block.Specs(), func(spec *plan.Spec) bool { return slices.ContainsFunc(spec.Calls, minds) }) {
			return []syntax.Edit{{Span: named.Window.Span, Text: written}}
		}
		if whole := named.Window; sameKeys && whole.Frame == nil && use.PartitionBy == nil && use.OrderBy == nil {
			if written = use.Base.Span.Text(source); form.Frame != nil {
				written = "(" + written + " " + text.Frame + ")"
			}
		}
	}
	// Calls that are written alike are bound once, so the text is searched for each.
	visitCalls(block.Syntax, func(e *syntax.Call) {
		if slices.ContainsFunc(calls, func(call *plan.Call) bool { return call.Syntax.Span.Text(source) == e.Span.Text(source) }) {
			edits = append(edits, syntax.Edit{Span: e.Over.Span, Text: spaced(source, e.Over.Span, written)})
		}
	})
	if edits == nil {
		return []syntax.Edit{{Span: use.Span, Text: spaced(source, use.Span, written)}}
	}
	return edits
}

// spaced keeps a window's name from running into the OVER before it.
func spaced(source string, at diag.Span, text string) string {
	if source[at.Start-1] > ' ' && text[0] != '(' {
		return " " + text
	}
	return text
}

// visitCalls visits the window calls of a SELECT's outputs and of its QUALIFY.
func visitCalls(sel *syntax.Select, visit func(*syntax.Call)) {
	for _, item := range append(slices.Clone(sel.Items), syntax.SelectItem{Expr: sel.Qualify}) {
		syntax.Walk(item.Expr, func(part syntax.Expr) bool {
			if call, ok := part.(*syntax.Call); ok && call.Over != nil {
				visit(call)
			}
			return true
		})
	}
}
