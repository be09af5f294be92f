package cells

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// The characters of a value that a page shows, and that Page.All does.
const (
	longestOnPage = 20_000
	wholeValues   = math.MaxInt
)

func (p Page) longest() int {
	if p.All {
		return wholeValues
	}
	return longestOnPage
}

func (r report) response(ctx context.Context, request Request, referenceName string) Response {
	response := Response{Stdout: r.stdout, Results: make([]Result, len(r.outcomes)), Changes: r.changes, Script: r.asScript(request)}
	for i, o := range r.outcomes {
		own := request
		if request.Page.Result != i {
			own.Page.Offset, own.Page.Step = 0, 0
		}
		if ask := request.Ask; ask != nil && (ask.Last && i < len(r.outcomes)-1 || !ask.Last && request.Page.Result != i) {
			own.Ask = nil
		}
		if o.remote != nil {
			response.Results[i] = o.clusterResult(own)
			continue
		}
		response.Results[i] = o.respond(ctx, own, referenceName)
		response.Results[i].Translation = o.translated(ctx, request)
	}
	return response
}

// respond gives the page that is asked for, of the outcome or of one of its steps, with its extras.
func (o *outcome) respond(ctx context.Context, request Request, referenceName string) Result {
	var steps []engine.Step
	if native := o.nativeResult(); native != nil {
		steps = native.Steps()
	}
	if request.Page.Step > len(steps) {
		request.Page.Step = 0 // the cell has been edited
	} else if request.Page.Step > 0 {
		o = o.step(ctx, request.Page.Step)
	}
	result := o.result(request.Page, request.Source, referenceName)
	result.Steps, result.Step = steps, request.Page.Step
	result.Pending = request.Extras == QuickExtras && !o.warned &&
		slices.ContainsFunc(steps, func(step engine.Step) bool { return step.Rows > quickRows })
	if o.nativeResult() != nil && !result.Pending {
		if o.addWarnings(ctx, &result, request.Source); request.Extras != OnlyWarnings && !request.Page.All {
			o.addLights(&result)
		}
	}
	if request.Ask != nil && result.Error == nil {
		if _, err := guarded(func() (any, error) { return nil, o.answer(ctx, &result, request) }); err != nil {
			result.Explanation, result.Unanswered = nil, placeError(explain(ctx, Unplaced(err)), "")
		}
	}
	return result
}

// lineCount counts the lines: the native rows in their order, then the reference's rows that face none.
func (o *outcome) lineCount() int {
	if o.diff != nil {
		return len(o.diff.Partner) + len(o.diff.Extra)
	}
	return max(o.native.rowCount(), o.reference.rowCount())
}

func (a *attempt) rowCount() int {
	if !a.hasRows() {
		return 0
	}
	return a.table.Len()
}

// rowsAt gives each engine's row on a line, or -1.
func (o *outcome) rowsAt(line int) (ours, theirs int) {
	if ours, theirs = line, line; line >= o.native.rowCount() {
		ours = -1
	}
	switch {
	case o.diff != nil && ours >= 0:
		theirs = int(o.diff.Partner[line])
	case o.diff != nil:
		theirs = int(o.diff.Extra[line-len(o.diff.Partner)])
	case line >= o.reference.rowCount():
		theirs = -1
	}
	return ours, theirs
}

func (o *outcome) result(page Page, source, referenceName string) Result {
	result := Result{
		Verdict: o.verdict, Summary: o.summary, Error: placeError(o.lead, source), Warnings: []Warning{}, Repro: o.repro,
		LineCount: o.lineCount(), LinedUp: o.diff != nil && o.diff.Moved(), CanAddRanks: o.canAddRanks,
	}
	if o.origin != nil {
		result.Action = new(placeOf(o.origin.At, source))
	}
	lo, hi := 0, result.LineCount
	if !page.All {
		lo = min(page.Offset, hi)
		hi = min(lo+cmp.Or(page.Size, DefaultPageSize), hi)
	}
	ourRows, theirRows := make([]int32, 0, hi-lo), make([]int32, 0, hi-lo)
	for at := lo; at < hi; at++ {
		ours, theirs := o.rowsAt(at)
		line := Line{Native: addRow(&ourRows, ours), DuckDB: addRow(&theirRows, theirs)}
		if !page.All {
			line.Marks = o.differences(ours, theirs)
			result.Lines = append(result.Lines, line)
		}
	}
	result.Offset = lo
	if page.Once && o.native.hasRows() && !o.verdict.IsDoubtful() {
		theirRows = nil
	}
	result.Native = o.native.output(nativeName, source, ourRows, page)
	if o.reference != nil && o.reference.onSpark != "" {
		result.Spark = o.reference.output(o.reference.onSpark, source, theirRows, page)
	} else {
		result.DuckDB = o.reference.output(referenceName, source, theirRows, page)
	}
	o.addWindowMarks(&result, lo, lo+len(ourRows))
	result.Notes = append(result.Notes, o.notes...)
	return result
}

// addRow appends a row unless it is -1, and returns its index or -1.
func addRow(rows *[]int32, row int) int {
	if row < 0 {
		return -1
	}
	*rows = append(*rows, int32(row))
	return len(*rows) - 1
}

// differences marks the values on which two facing rows differ.
func (o *outcome) differences(ours, theirs int) (marks []Mark) {
	for column, mark := range o.marks {
		if ours < 0 || theirs < 0 {
			mark = o.stray
		} else if !o.diff.Differs(ours, column) {
			continue
		}
		if marks == nil {
			marks = make([]Mark, len(o.marks))
		}
		marks[column] = mark
	}
	return marks
}

// addWindowMarks adds the partitions, the ties and the parted ranks of the native rows from lo up to hi.
func (o *outcome) addWindowMarks(result *Result, lo, hi int) {
	if lo == hi || o.target != "" {
		return
	}
	hi = min(hi, lo+MaxPageSize) // without Lines, only the notes are wanted
	marks, err := guarded(func() (engine.Marks, error) { return o.native.result.Marks(lo, hi) })
	if err != nil {
		result.Notes = append(result.Notes, Note{Text: "Partitions and ties could not be marked. " + err.Error()})
		return
	}
	result.OrderColumns, result.WindowColumns, result.ChartColumns = marks.OrderColumns, marks.WindowColumns, marks.ChartColumns
	for _, note := range marks.Notes {
		result.Notes = append(result.Notes, Note{Parted, note.Text})
	}
	for i, row := range marks.Rows[:min(len(marks.Rows), len(result.Lines))] {
		line := &result.Lines[i]
		line.StartsPartition, line.TiesAbove, line.TiesBelow = row.StartsPartition, row.TiesAbove, row.TiesBelow
		for _, column := range row.Parted {
			if line.Marks == nil {
				line.Marks = make([]Mark, len(o.native.types))
			}
			line.Marks[column] = cmp.Or(line.Marks[column], Parted)
		}
	}
}

func (a *attempt) output(name, source string, rows []int32, page Page) *Output {
	if a == nil {
		return nil
	}
	output := &Output{Engine: name, Error: placeError(a.err, source), ElapsedMS: float64(a.elapsed.Microseconds()) / 1000}
	if a.table == nil {
		return output
	}
	output.Rows = &Rows{Columns: a.table.Names, Types: a.types, RowCount: a.table.Len()}
	if page.Packed {
		output.Packed = packRows(a.table, rows, page.longest())
	} else {
		output.Values = textOf(a.table, rows, page.longest())
	}
	for _, column := range a.table.Columns {
		output.Numeric = append(output.Numeric, column.Type().IsNumeric())
	}
	return output
}

func placeError(err *diag.Error, source string) *Error {
	if err == nil {
		return nil
	}
	return &Error{Kind: err.Kind, Class: err.Class, Code: err.Code, Message: err.Message, Hint: err.Hint, Place: placeOf(err.Span, source)}
}

func placeOf(span diag.Span, source string) (place Place) {
	if span != (diag.Span{}) && span.End <= len(source) {
		place.Start, place.End = span.Start, span.End
		place.Line, place.Column = diag.Position(source, span.Start)
		place.EndLine, place.EndColumn = diag.Position(source, span.End)
	}
	return place
}
