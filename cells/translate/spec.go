package translate

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file writes single windows of Spark's SQL as PySpark, for explanations and warnings.

// Spec is a WindowSpec as its calls, each with its dot. One that is not made is empty.
type Spec struct{ Partition, Order, Frame string }

// String writes the whole WindowSpec.
func (s Spec) String() string {
	return "Window" + cmp.Or(s.Partition+s.Order+s.Frame, ".partitionBy()")
}

// Change is a window call of a query that is given another window.
type Change struct {
	Call     diag.Span
	Old, New Spec
}

// Changes lists what some edits do to the windows of a query in Spark's SQL.
func Changes(ctx context.Context, catalog engine.Catalog, sql string, edits []syntax.Edit) (changes []Change, err error) {
	defer diag.Catch(&err)
	before, after := windowCalls(ctx, catalog, sql), windowCalls(ctx, catalog, syntax.Splice(sql, diag.Span{End: len(sql)}, edits))
	for i := range min(len(before), len(after)) {
		if old, edited := before[i].spec(), after[i].spec(); old != edited {
			changes = append(changes, Change{before[i].call.Span, old, edited})
		}
	}
	return changes, nil
}

// WrittenOut writes an explanation's call in PySpark, with the same defaults marked as implied.
func WrittenOut(ctx context.Context, written []engine.Piece) (pieces []engine.Piece, err error) {
	defer diag.Catch(&err)
	var stated, whole strings.Builder
	for _, piece := range written {
		if whole.WriteString(piece.Text); !piece.Implied {
			stated.WriteString(piece.Text)
		}
	}
	outermost := func(call string) windowCall { return windowCalls(ctx, engine.Catalog{}, "SELECT "+call)[0] }
	c, full := outermost(stated.String()), outermost(whole.String())
	add := func(text string, implied bool) { pieces = append(pieces, engine.Piece{Text: text, Implied: implied}) }
	add(c.head()+".over(\n  Window", false)
	spec := c.spec()
	if spec.Partition != "" || spec.Order+spec.Frame == "" {
		add(cmp.Or(spec.Partition, ".partitionBy()"), false)
	}
	for i, key := range c.over.OrderBy {
		add([]string{"\n  .orderBy(", ", "}[min(i, 1)], false)
		switch column := c.column(key.Expr).within(atom); {
		case key.Nulls != syntax.NoNullOrder:
			add(column+"."+c.direction(key)+"()", false)
		case key.Direction == syntax.Descending:
			add(column+".desc", false)
			add("_nulls_last", true)
			add("()", false)
		default:
			add(column, false)
			add(".asc_nulls_first()", true)
		}
	}
	if c.over.OrderBy != nil {
		add(")", false)
	}
	if frame := full.spec().Frame; frame != "" {
		if strings.Count(frame, "Window.") == 2 { // too long for the panel's line
			frame = strings.NewReplacer("(", "(\n    ", ", ", ",\n    ").Replace(frame)
		}
		add("\n  "+frame, spec.Frame == "")
	}
	add("\n)", false)
	return pieces, nil
}

// windowCall is a call with its window written out. Its columns are taken by their names.
type windowCall struct {
	scope
	call *syntax.Call
	over *syntax.Window
}

// windowCalls lists the window calls among the outputs of a query, its CTEs and its tables, outer calls first.
func windowCalls(ctx context.Context, catalog engine.Catalog, sql string) (calls []windowCall) {
	tree, err := syntax.Spark.Parse(sql, diag.Span{End: len(sql)})
	check(err)
	top := scope{translator: newTranslator(ctx, catalog, sql, syntax.Spark), frame: &frame{open: []*column{{}}}}
	var visit func(node any)
	visit = func(node any) {
		switch node := node.(type) {
		case *syntax.Query:
			for _, cte := range node.With {
				visit(cte.Query)
			}
			visit(node.Body)
		case *syntax.SetOp:
			visit(node.Left)
			visit(node.Right)
		case *syntax.Join:
			visit(node.Left)
			visit(node.Right)
		case *syntax.Derived:
			visit(node.Query)
		case *syntax.Select:
			visit(node.From)
			s := top
			s.windows = node.Windows
			for _, item := range node.Items {
				syntax.Walk(item.Expr, func(e syntax.Expr) bool {
					if call, ok := e.(*syntax.Call); ok && call.Over != nil {
						calls = append(calls, windowCall{s, call, s.writeOut(call.Over)})
					}
					return true
				})
			}
		}
	}
	visit(tree)
	return calls
}

// column translates an expression, or else leaves it to F.expr.
func (c windowCall) column(e syntax.Expr) value {
	v, err := func() (_ value, err error) {
		defer diag.Catch(&err)
		return c.expr(e), nil
	}()
	if err != nil || has(e, isQualified) {
		return value{code: "F.expr(" + quote(e.Pos().Text(c.source)) + ")"}
	}
	return v
}

func isQualified(e syntax.Expr) bool {
	ref, ok := e.(*syntax.Column)
	return ok && len(ref.Parts) > 1
}

// head is the call without its window.
func (c windowCall) head() string {
	bare := *c.call
	bare.Over = &syntax.Window{}
	if head, rest, _ := strings.Cut(c.column(&bare).code, ".over("); strings.IndexByte(rest, ')') == len(rest)-1 && rest != "" && len(links(head)) == 1 && !has(&bare, isQualified) {
		return head
	}
	text := strings.TrimSpace(c.source[c.call.Span.Start:c.call.Over.Span.Start])
	return "F.expr(" + quote(strings.TrimSpace(text[:len(text)-len("OVER")])) + ")"
}

// direction names the method that sorts as a key does, NULLs and all.
func (c windowCall) direction(key syntax.OrderItem) string {
	return map[bool]string{true: "desc", false: "asc"}[key.Direction == syntax.Descending] + map[bool]string{true: "_nulls_first", false: "_nulls_last"}[c.nullsFirst(key)]
}

func (c windowCall) spec() (spec Spec) {
	if keys := c.over.PartitionBy; keys != nil {
		spec.Partition = ".partitionBy(" + list(mapped(mapped(keys, c.column), value.arg)...) + ")"
	}
	var unit string
	if f := c.over.Frame; f != nil {
		bounds := mapped([]syntax.Bound{f.Start, f.End}, func(b syntax.Bound) string {
			text, its := c.bound(b)
			if unit != "" && its != "" && its != unit {
				refuse(f.Span, "a frame in two units")
			}
			unit = cmp.Or(unit, its)
			return text
		})
		spec.Frame = map[bool]string{true: ".rowsBetween(", false: ".rangeBetween("}[f.Unit == syntax.Rows] + list(bounds...) + ")"
	}
	if c.over.OrderBy != nil {
		spec.Order = ".orderBy(" + list(mapped(c.over.OrderBy, func(key syntax.OrderItem) string {
			v := c.counted(key.Expr, unit)
			switch {
			case key.Nulls == syntax.NoNullOrder:
				return c.sortKey(v, key)
			case v.name != "":
				return "F." + c.direction(key) + "(" + v.name + ")"
			}
			return v.method(c.direction(key)).code
		})...) + ")"
	}
	return spec
}

// bound writes an end of a frame, and gives the unit of time that it counts, if any.
func (c windowCall) bound(b syntax.Bound) (text, unit string) {
	if b.Offset == nil {
		return map[syntax.BoundKind]string{syntax.UnboundedPreceding: "Window.unboundedPreceding", syntax.CurrentRow: "Window.currentRow", syntax.UnboundedFollowing: "Window.unboundedFollowing"}[b.Kind], ""
	}
	at := b.Offset.Pos()
	offset := c.evaluate(at.Text(c.source), at)
	n, err := strconv.ParseInt(offset.String(0), 10, 64)
	if offset.Type().Kind == table.Interval && !offset.IsNull(0) {
		length := offset.Intervals()[0]
		if micros, _ := length.Length().Int64(); length.Months != 0 {
			n, unit, err = int64(length.Months), "month", nil
		} else if micros%microsInDay == 0 {
			n, unit, err = micros/microsInDay, "day", nil
		}
	}
	if err != nil {
		refuse(at, "this bound, which is no whole number of days or months")
	}
	if b.Kind == syntax.Preceding {
		n = -n
	}
	return strconv.FormatInt(n, 10), unit
}

// counted is a key as a number of days or months, since rangeBetween takes only numbers.
func (c windowCall) counted(key syntax.Expr, unit string) value {
	switch v := c.column(key); {
	case unit == "":
		return v
	case unit == "month":
		return value{code: "F.year(" + v.arg() + ") * 12 + F.month(" + v.arg() + ")", level: sum}
	case c.isStoredDate(key):
		return fill("F.unix_date($0)", v)
	default:
		return fill("F.unix_date(F.to_date($0))", v)
	}
}

func (c windowCall) isStoredDate(e syntax.Expr) bool {
	ref, ok := e.(*syntax.Column)
	return ok && slices.ContainsFunc(c.catalog.Entries(), func(entry engine.Entry) bool {
		if entry.Table == nil {
			return false
		}
		i := slices.Index(entry.Table.Names, ref.Parts[0].Text)
		return i >= 0 && entry.Table.Columns[i].Type().Kind == table.Date
	})
}
