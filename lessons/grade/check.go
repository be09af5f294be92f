// Package grade judges what cells give against what a course says they give.
package grade

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
)

// Runner runs one cell.
type Runner interface {
	Run(context.Context, cells.Request) (cells.Response, error)
}

// Findings is the outcome of Check.
type Findings struct {
	Lessons       int             `json:"lessons"`
	Cells         int             `json:"cells"`
	Exercises     int             `json:"exercises"`
	Assertions    int             `json:"assertions"`
	Failures      []lessons.Fault `json:"failures"`
	Disagreements int             `json:"disagreements"` // how many of the failures are the engines differing
}

// Check loads a course, runs every cell on both engines and tests every assertion.
// Whatever is wrong with the course is among the failures; the error is the runner's.
func Check(ctx context.Context, fsys fs.FS, runner Runner) (Findings, error) {
	findings := Findings{Failures: []lessons.Fault{}}
	course, err := lessons.Load(fsys)
	if faults, ok := errors.AsType[lessons.Faults](err); ok {
		findings.Failures = faults
		return findings, nil
	}
	if err != nil {
		return findings, err
	}
	grader := NewGrader(runner)
	for _, lesson := range course.Lessons() {
		findings.Lessons++
		for _, cell := range lesson.Cells() {
			if err := checkCell(ctx, runner, &findings, lesson, cell); err != nil {
				return findings, err
			}
		}
		for _, exercise := range lesson.Exercises() {
			faults, err := grader.checkExercise(ctx, lesson, exercise)
			if findings.Exercises, findings.Failures = findings.Exercises+1, append(findings.Failures, faults...); err != nil {
				return findings, err
			}
		}
	}
	return findings, nil
}

// checkCell judges each form of a cell, and then the two against each other.
func checkCell(ctx context.Context, runner Runner, findings *Findings, lesson *lessons.Lesson, cell *lessons.Cell) error {
	findings.Cells++
	if cell.Unnamed {
		c := cellCheck{findings, lesson.File, cell}
		c.failf(c.fence(), "Give it an id=NAME, or learners' edits move to another cell when the lesson changes.")
	}
	failuresBefore := len(findings.Failures)
	var settled []cells.Result
	for _, form := range cell.Forms() {
		request := lesson.Request(form)
		request.Page.All = true
		response, err := runner.Run(ctx, request)
		if err != nil {
			return err
		}
		cellCheck{findings, lesson.File, form}.judge(response)
		for _, p := range form.Predictions {
			if rows := rowsOrNone(lastResult(response)); !slices.Contains(rows.Columns, p.Column) || p.Row > min(rows.RowCount, cells.DefaultPageSize) {
				cellCheck{findings, lesson.File, form}.failf(p.Line, "The first page of its result has no %s[%d] to predict.", p.Column, p.Row)
			}
		}
		if form.Expect != lessons.Ties && form.Expect != lessons.Fails {
			settled = append(settled, lastResult(response))
		}
	}
	if len(settled) < 2 || len(findings.Failures) > failuresBefore {
		return nil
	}
	c := cellCheck{findings, lesson.File, cell.PySpark}
	switch err := formsAgree(settled[0], settled[1]); {
	case err != nil && !c.cell.Differs:
		c.failf(c.fence(), "The two forms must agree, but %v. Mend it, or declare differs.", err)
	case err == nil && c.cell.Differs:
		c.failf(c.fence(), "It is declared to differ from the SQL, but gives the same rows.")
	}
	return nil
}

type cellCheck struct {
	findings *Findings
	file     string
	cell     *lessons.Cell
}

func (c cellCheck) failf(line int, format string, args ...any) {
	name := c.cell.ID
	if c.cell.Language == cells.PySpark {
		name += " in PySpark"
	}
	message := fmt.Sprintf("cell %s: ", name) + fmt.Sprintf(format, args...)
	c.findings.Failures = append(c.findings.Failures, lessons.Fault{File: c.file, Line: line, Message: message})
}

// fence is the line that holds the cell's settings.
func (c cellCheck) fence() int { return c.cell.Line - 1 }

func (c cellCheck) judge(response cells.Response) {
	c.findings.Assertions += len(c.cell.Assertions)
	results, last := response.Results, lastResult(response)
	for _, result := range results {
		if !c.judgeVerdict(result) {
			return // its warnings and assertions would only fail for the same reason
		}
	}
	if c.cell.Expect == lessons.Fails && last.Verdict != cells.Rejected {
		c.failf(c.fence(), "It is declared expect=error, but it ran.")
		return
	}
	if c.cell.Expect == lessons.Single && !slices.ContainsFunc(results, func(r cells.Result) bool { return r.Verdict == cells.Single }) {
		c.failf(c.fence(), "It is declared expect=single, but both engines ran it.")
	}
	c.judgeWarnings(results)
	for _, assertion := range c.cell.Assertions {
		if err := test(assertion, response); err != nil {
			c.failf(assertion.Line, "The assertion fails: %v.", err)
		}
	}
}

// judgeVerdict reports whether a result ended as the cell declares.
func (c cellCheck) judgeVerdict(result cells.Result) bool {
	switch result.Verdict {
	case cells.Same: // also under expect=ties, since engines may break a tie alike
		return true
	case cells.Ties:
		if c.cell.Expect == lessons.Ties {
			return true
		}
		c.failf(c.fence(), "Tie order decides its result. Add a tie-break, or declare expect=ties.")
	case cells.Rejected:
		if c.cell.Expect == lessons.Fails && result.Error.Kind == diag.Invalid {
			return true
		}
		c.failf(c.fence()+max(result.Error.Line, 1), "%s", result.Error.Message)
	case cells.Single:
		if c.cell.Expect == lessons.Single {
			return true
		}
		c.failf(c.fence(), "It must run on both engines. %s", result.Summary)
	default:
		c.findings.Disagreements++
		c.failf(c.fence(), "%s", result.Summary)
	}
	return false
}

func (c cellCheck) judgeWarnings(results []cells.Result) {
	var raised []string
	for _, result := range results {
		for _, warning := range result.Warnings {
			raised = append(raised, warning.Code)
			if !slices.Contains(c.cell.Warnings, warning.Code) && warning.Code != cells.OnePartition {
				c.failf(c.fence()+max(warning.Line, 1), "%s Mend it, or declare warns=%s.", warning.Message, warning.Code)
			}
		}
	}
	for _, code := range c.cell.Warnings {
		if !slices.Contains(raised, code) {
			c.failf(c.fence(), "It is declared to warn of %s, but does not.", code)
		}
	}
}
