package grade

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Slip is a usual mistake. In its words, code stands between backquotes.
type Slip struct {
	Code  string `json:"code"`
	Words string `json:"words"`
}

// mutant is the solution with a slip in it.
type mutant struct {
	Slip
	sql string
}

// change is a slip at one place.
type change struct {
	Slip
	syntax.Edit
}

// lookalikes are the functions that are taken for one another.
var lookalikes = map[string][]string{
	"rank": {"dense_rank", "row_number"}, "dense_rank": {"rank", "row_number"}, "row_number": {"rank", "dense_rank"},
	"percent_rank": {"cume_dist"}, "cume_dist": {"percent_rank"}, "lag": {"lead"}, "lead": {"lag"}, "first_value": {"last_value"}, "last_value": {"first_value"},
}

var habits = map[string]string{
	"rank": "gives tied rows one place and then skips", "dense_rank": "gives tied rows one place and never skips", "row_number": "numbers tied rows apart",
	"percent_rank": "counts only the rows ahead", "cume_dist": "counts the row itself and its ties too", "lag": "looks back", "lead": "looks ahead",
	"first_value": "reads the start of the frame", "last_value": "reads the end of the frame",
}

// slipCodes lists the slips that the grader can name. Of two that fit an answer, the earlier is named.
var slipCodes = []string{
	"no-condition", "function", "no-partition", "direction", "no-tie-break", "no-order", "null-order", "default-frame", "rows-for-range", "range-for-rows", "off-by-one",
	"respects-nulls", "boundary",
}

// mutator finds the changes that can be made to one query.
type mutator struct {
	sql     string
	changes []change
}

// mutantsOf makes each slip everywhere that it can be made, as a learner would, and then at each place alone.
func mutantsOf(sql string) (mutants []mutant) {
	span := syntax.Split(sql)[0]
	statement, _ := syntax.Parse(sql, span) // the solution has been bound
	m := &mutator{sql: sql}
	m.query(statement.(*syntax.Query))
	add := func(slip Slip, edits ...syntax.Edit) {
		text := syntax.Splice(sql, span, edits)
		if !slices.ContainsFunc(mutants, func(other mutant) bool { return other.sql == text }) {
			mutants = append(mutants, mutant{slip, text})
		}
	}
	slices.SortStableFunc(m.changes, func(a, b change) int { return slices.Index(slipCodes, a.Code) - slices.Index(slipCodes, b.Code) })
	for _, c := range m.changes {
		var everywhere []syntax.Edit
		for _, other := range m.changes {
			if other.Slip == c.Slip {
				everywhere = append(everywhere, other.Edit)
			}
		}
		add(c.Slip, everywhere...)
		add(c.Slip, c.Edit)
	}
	return mutants
}

func (m *mutator) add(code, words string, at diag.Span, text string) {
	m.changes = append(m.changes, change{Slip{code, words}, syntax.Edit{Span: at, Text: text}})
}

func (m *mutator) text(node interface{ Pos() diag.Span }) string { return node.Pos().Text(m.sql) }

func (m *mutator) query(q *syntax.Query) {
	for _, cte := range q.With {
		m.query(cte.Query)
	}
	m.body(q.Body)
}

func (m *mutator) body(body syntax.Body) {
	switch body := body.(type) {
	case *syntax.Query:
		m.query(body)
	case *syntax.SetOp:
		m.body(body.Left)
		m.body(body.Right)
	case *syntax.Select:
		m.source(body.From)
		for _, named := range body.Windows {
			m.window(named.Window, body)
		}
		for _, item := range append(slices.Clone(body.Items), syntax.SelectItem{Expr: body.Where}, syntax.SelectItem{Expr: body.Having}, syntax.SelectItem{Expr: body.Qualify}) {
			syntax.Walk(item.Expr, func(e syntax.Expr) bool {
				switch e := e.(type) {
				case *syntax.Call:
					if e.Over != nil {
						m.call(e, body)
					}
				case *syntax.Subquery:
					m.query(e.Query)
				case *syntax.Operator:
					m.operator(e)
				}
				return true
			})
		}
	}
}

func (m *mutator) source(source syntax.Source) {
	switch source := source.(type) {
	case *syntax.Derived:
		m.query(source.Query)
	case *syntax.Join:
		m.source(source.Left)
		m.source(source.Right)
	}
}

// otherBoundary gives each comparison the one that differs from it on equal values alone.
var otherBoundary = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}

func (m *mutator) operator(op *syntax.Operator) {
	if other, ok := otherBoundary[op.Op]; ok {
		between := diag.Span{Start: op.Args[0].Pos().End, End: op.Args[1].Pos().Start}
		m.add("boundary", fmt.Sprintf("It differs where two values are exactly equal, as `%s` does from `%s`. See on which side the task puts that case.", other, op.Op),
			between, strings.Replace(between.Text(m.sql), op.Op, other, 1))
	}
	if op.Op == "AND" {
		for _, condition := range op.Args {
			if inner, ok := condition.(*syntax.Operator); !ok || inner.Op != "AND" {
				m.add("no-condition", "It behaves as if a condition of the task were left out.", condition.Pos(), "true")
			}
		}
	}
}

func (m *mutator) call(call *syntax.Call, sel *syntax.Select) {
	name := strings.ToLower(call.Name.Text)
	for _, other := range lookalikes[name] {
		m.add("function", fmt.Sprintf("It behaves like `%s`, which %s.", other, habits[other]), call.Name.Span, other)
	}
	if name == "lag" || name == "lead" || name == "nth_value" {
		if len(call.Args) == 1 {
			m.add("off-by-one", "It reads a row that is one too far away.", diag.Span{Start: call.ArgsEnd, End: call.ArgsEnd}, ", 2")
		} else {
			m.offByOne(call.Args[1], "It reads a row that is one too far away.", "It reads a row that is one too near.")
		}
	}
	if call.Nulls == syntax.IgnoreNulls {
		m.add("respects-nulls", "It reads a NULL where it should pass over it to a value.", diag.Span{Start: call.ArgsEnd, End: call.Over.Span.Start}, ") OVER ")
	}
	if !call.Over.Bare {
		m.window(call.Over, sel)
	}
}

// offByOne changes the first whole number of an offset.
func (m *mutator) offByOne(offset syntax.Expr, more, less string) {
	text := m.text(offset)
	start := strings.IndexAny(text, "0123456789")
	if start < 0 {
		return
	}
	digits := text[start : len(text)-len(strings.TrimLeft(text[start:], "0123456789"))]
	at := diag.Span{Start: offset.Pos().Start + start, End: offset.Pos().Start + start + len(digits)}
	if n, err := strconv.Atoi(digits); err == nil {
		if m.add("off-by-one", more, at, strconv.Itoa(n+1)); n > 0 {
			m.add("off-by-one", less, at, strconv.Itoa(n-1))
		}
	}
}

func (m *mutator) window(w *syntax.Window, sel *syntax.Select) {
	var written syntax.WindowText
	for _, key := range w.PartitionBy {
		written.PartitionBy = append(written.PartitionBy, m.text(key))
	}
	for _, item := range w.OrderBy {
		written.OrderBy = append(written.OrderBy, m.text(item))
	}
	if w.Frame != nil {
		written.Frame = m.text(w.Frame)
	}
	rewrite := func(code, words string, edit func(*syntax.WindowText)) {
		text := written
		text.OrderBy = slices.Clone(text.OrderBy)
		edit(&text)
		m.add(code, words, w.Span, "("+w.Base.Span.Text(m.sql)+" "+text.String()[1:])
	}
	if w.PartitionBy != nil {
		rewrite("no-partition", "It behaves as if a window had no PARTITION BY, so that groups run into each other.", func(t *syntax.WindowText) { t.PartitionBy = nil })
	}
	if n := len(w.OrderBy); n > 0 {
		m.order(w.OrderBy)
		rewrite("no-order", "It behaves as if a window had no ORDER BY.", func(t *syntax.WindowText) { t.OrderBy = nil })
		if n > 1 {
			rewrite("no-tie-break", "It behaves as if a window's order stopped short, so that rows tie which should not.", func(t *syntax.WindowText) { t.OrderBy = t.OrderBy[:n-1] })
		}
	}
	if w.Frame != nil {
		rewrite("default-frame", "It behaves as if no frame were written. With an order, the default frame runs from the partition's start to the current row's ties.",
			func(t *syntax.WindowText) { t.Frame = "" })
		m.frame(w.Frame)
	} else if w.OrderBy != nil && aggregatesOver(w, sel) {
		rewrite("rows-for-range", "It behaves like a ROWS frame, which takes tied rows in one at a time.", func(t *syntax.WindowText) { t.Frame = "ROWS UNBOUNDED PRECEDING" })
	}
}

// aggregatesOver reports whether some function that reads a frame has this window.
func aggregatesOver(w *syntax.Window, sel *syntax.Select) (found bool) {
	for _, item := range append(slices.Clone(sel.Items), syntax.SelectItem{Expr: sel.Qualify}) {
		syntax.Walk(item.Expr, func(e syntax.Expr) bool {
			if call, ok := e.(*syntax.Call); ok && call.Over != nil && lookalikes[strings.ToLower(call.Name.Text)] == nil && !strings.EqualFold(call.Name.Text, "ntile") {
				isNamed := func(named syntax.NamedWindow) bool {
					return named.Window == w && call.Over.Bare && strings.EqualFold(named.Name.Text, call.Over.Base.Text)
				}
				found = found || call.Over == w || slices.ContainsFunc(sel.Windows, isNamed)
			}
			return !found
		})
	}
	return found
}

func (m *mutator) order(items []syntax.OrderItem) {
	spelt := func(item syntax.OrderItem, descending bool, nulls syntax.NullOrder) string {
		return m.text(item.Expr) + map[bool]string{true: " DESC"}[descending] + map[syntax.NullOrder]string{syntax.NullsFirst: " NULLS FIRST"}[nulls]
	}
	for i, item := range items {
		words := "It behaves as if a window were ordered the other way round."
		if i > 0 {
			words = "It behaves as if ties were broken the other way round."
		}
		descending := item.Direction == syntax.Descending
		m.add("direction", words, item.Span, spelt(item, !descending, item.Nulls))
		if item.Nulls != syntax.NoNullOrder {
			m.add("null-order", "It sorts NULLs to the wrong end. Unless told, DuckDB puts them last, and Spark takes them for the least of values.",
				item.Span, spelt(item, descending, map[syntax.NullOrder]syntax.NullOrder{syntax.NullsLast: syntax.NullsFirst}[item.Nulls]))
		}
	}
}

func (m *mutator) frame(frame *syntax.Frame) {
	text := m.text(frame)
	bounds := text[len(frame.Unit.String()):]
	if frame.Unit == syntax.Rows {
		if frame.Start.Kind != syntax.UnboundedPreceding || frame.End.Kind != syntax.UnboundedFollowing {
			m.add("range-for-rows", "It behaves like a RANGE frame, which measures along the key's values instead of counting rows.", frame.Span, "RANGE"+bounds)
		}
	} else {
		counted := frame.Start.Kind.String()
		for i, bound := range []syntax.Bound{frame.Start, frame.End} {
			side := bound.Kind.String()
			if bound.Offset != nil {
				side = strings.Trim(m.text(bound.Offset), "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz' ") + " " + side
			}
			counted = []string{side, counted + " AND " + side}[i]
		}
		m.add("rows-for-range", "It behaves like a ROWS frame, which counts rows whatever their gaps and ties, where "+phrase.Code(frame.Unit.String())+" would not.",
			frame.Span, "ROWS BETWEEN "+counted+" "+frame.Exclude.String())
	}
	for _, bound := range []syntax.Bound{frame.Start, frame.End} {
		if bound.Offset != nil {
			m.offByOne(bound.Offset, "An end of its frame lies one too far from the current row. Both ends count, and so does the current row between them.",
				"An end of its frame lies one too near the current row.")
		}
	}
}
