package cells

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has what is asked of a native result after it has run: its steps, its warnings, and why a value is what it is.

// quickRows is the size of a step above which QuickExtras leaves the extras for a second request.
const quickRows = 20_000

// nativeResult is the native engine's result of a query, or nil.
func (o *outcome) nativeResult() *engine.Result {
	if o.target != "" || !o.native.hasRows() {
		return nil
	}
	return o.native.result
}

// step gives one of the tables on the way to the result, from 1, as an outcome of its own.
func (o *outcome) step(ctx context.Context, number int) *outcome {
	if o.steps[number] != nil {
		return o.steps[number]
	}
	step := &outcome{native: &attempt{}, verdict: o.verdict, summary: o.summary, rewritten: o.rewritten, origin: o.origin, translation: o.translation, warned: true}
	result, err := guarded(func() (*engine.Result, error) { return o.native.result.Step(number - 1) })
	if err != nil {
		step.native.err = explain(ctx, err)
		return step
	}
	step.native.result, step.native.table, step.native.types = result, result.Table, TypeNames(result.Table)
	if o.steps == nil {
		o.steps = map[int]*outcome{}
	}
	o.steps[number] = step
	return step
}

func difference(first, second *table.Table, runs []int32) ([]int32, bool) {
	diff := compare.Tables(first, second, compare.Options{Runs: runs})
	return diff.Unequal, diff.Same()
}

// warn finds the result's warnings, once. Its trial runs get a bounded time, so that they cannot cost the cell its result.
func (o *outcome) warn(ctx context.Context) (complete bool) {
	if o.warned {
		return true
	}
	budget := max(5*time.Second, 50*o.native.elapsed)
	if deadline, ok := ctx.Deadline(); ok {
		budget = min(budget, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	var err error
	o.warnings, err = guarded(func() ([]engine.Warning, error) { return o.native.result.Warnings(ctx, difference) })
	o.warned = err == nil
	return o.warned
}

func (o *outcome) addWarnings(ctx context.Context, result *Result, source string) {
	if !o.warn(ctx) {
		result.Notes = append(result.Notes, Note{Text: "Not every trap could be checked in the time allowed, so some warnings may be missing."})
	}
	for _, found := range o.warnings {
		if o.origin != nil && found.Code == "alias-shadowed" {
			continue // the alias comes of putting several steps in one SELECT, and is not the program's
		}
		warning := Warning{Code: found.Code, Message: found.Message, Rows: found.Rows[:min(len(found.Rows), MaxPageSize)], RowCount: len(found.Rows)}
		if warning.Place = placeOf(o.sourceOf(found.Span), source); o.isAsTyped() && found.Edits != nil {
			warning.Rewrite = &Rewrite{Label: found.Rewrite, Edit: editOf(found.Edits, source)}
		} else if o.speaksPySpark(source) {
			warning.Message = strings.TrimSpace(inPySparkWords(found.Message) + " " + waysOut[found.Code])
		}
		result.Warnings = append(result.Warnings, warning)
	}
}

// editOf makes one edit of several, so that one undo takes it back.
func editOf(edits []syntax.Edit, source string) Edit {
	span := edits[0].Span
	for _, edit := range edits {
		span = diag.Span{Start: min(span.Start, edit.Span.Start), End: max(span.End, edit.Span.End)}
	}
	return Edit{Place: placeOf(span, source), Text: syntax.Splice(source, span, edits)}
}

// addLights says what pointing at each window value on the page lights up.
func (o *outcome) addLights(result *Result) {
	lines := result.Lines[:len(result.Native.Values)] // the native rows come first
	for _, column := range result.WindowColumns {
		lights, err := guarded(func() ([]engine.Light, error) {
			return o.native.result.Lights(column, result.Offset, result.Offset+len(lines))
		})
		for i := 0; err == nil && i < len(lines); i++ {
			if lines[i].Lights == nil {
				lines[i].Lights = map[int]engine.Light{}
			}
			lines[i].Lights[column] = lights[i]
		}
	}
}

// answer adds to a result what was asked of it.
func (o *outcome) answer(ctx context.Context, result *Result, request Request) error {
	native, ask := o.nativeResult(), *request.Ask
	if native == nil {
		return diag.Invalidf(diag.Span{}, "Only a query that the native engine has run can be explained.")
	}
	if names := native.Table.Names; ask.Name != "" {
		if ask.Column = slices.Index(names, ask.Name); ask.Column < 0 {
			ask.Column = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, ask.Name) })
		}
		if ask.Column < 0 {
			return diag.Invalidf(diag.Span{}, "The result has no column named %s.", phrase.Code(ask.Name)).
				Hintf("Its columns are %s.", strings.Join(names, ", ")).Suggest(ask.Name, names)
		}
	}
	if ask.Form != nil {
		if !o.isAsTyped() {
			return diag.Invalidf(diag.Span{}, "The query that ran is not the cell's own text, so its window cannot be changed here.")
		}
		edits, err := native.Rewrite(ask.Question, *ask.Form)
		if err == nil {
			result.Edit = new(editOf(edits, request.Source))
		}
		return err
	}
	told, err := native.Explain(ask.Question)
	if err != nil {
		return err
	}
	limit := cmp.Or(request.Page.Size, DefaultPageSize)
	if request.Page.All {
		limit = told.RowCount
	}
	rows, err := told.Rows(limit)
	if err != nil {
		return err
	}
	if !o.isAsTyped() {
		told.Form = nil
	}
	if o.speaksPySpark(request.Source) {
		explainInPySpark(ctx, told)
	}
	result.Explanation = &Explanation{
		Explanation: told, Column: ask.Column, Columns: rows.Names, Types: TypeNames(rows),
		Values: textOf(rows, table.Sequence[int32](rows.Len()), request.Page.longest()),
	}
	if ask.Chart && told.HasChart {
		result.Explanation.Chart, err = native.Chart(ask.Question)
	}
	return err
}
