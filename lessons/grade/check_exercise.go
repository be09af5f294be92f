package grade

import (
	"context"
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// checkExercise lists what is wrong with an exercise. The error is the runner's.
func (g *Grader) checkExercise(ctx context.Context, lesson *lessons.Lesson, exercise *lessons.Exercise) (faults []lessons.Fault, err error) {
	failf := func(line int, format string, args ...any) {
		faults = append(faults, lessons.Fault{File: lesson.File, Line: line, Message: "exercise " + exercise.ID + ": " + fmt.Sprintf(format, args...)})
	}
	solution := exercise.Solutions[cells.SQL]
	a, err := g.attempt(ctx, lesson, exercise, cells.Cell{Language: cells.SQL, Source: solution.Source})
	if err != nil {
		failf(lineOf(exercise, err), "%v", err)
		return faults, nil
	}
	if problem := a.unsound(); problem != "" {
		failf(solution.Line, "%s", problem)
		return faults, nil
	}
	for _, m := range a.uncaught() {
		if m.Code != "" {
			failf(exercise.Line, "No hidden table catches the slip %s. Loosen the rules, or declare equivalent=%[1]s if this is right too:\n%s", m.Code, m.sql)
		}
	}
	for _, code := range exercise.Equivalent {
		if !slices.ContainsFunc(a.survivors, func(m mutant) bool { return m.Code == code }) {
			failf(exercise.Line, "It declares equivalent=%s, but no such slip gets through. The slips are %v.", code, slipCodes)
		}
	}
	// The expected rows are the native engine's, so DuckDB must give them too. One order of each table is enough for that.
	onDuckDB := *a
	onDuckDB.request.Engine = cells.DuckDB
	var cases []testCase
	for pair := range slices.Chunk(a.cases[:2*(1+a.hidden)], 2) {
		cases = append(cases, pair[0])
	}
	tried, err := onDuckDB.try(cases, true)
	for i := range tried {
		if !alike(cases[i].expected, tried[i].Rows, cases[i].runs) {
			failf(solution.Line, "DuckDB gives another result than the native engine on:\n%s", a.setup(cases[i].catalog))
			break
		}
	}
	samples := slices.Clone(exercise.Samples)
	if other, ok := exercise.Solutions[cells.PySpark]; ok {
		samples = append(samples, lessons.Sample{Code: other, Right: true})
	}
	for i := 0; i < len(samples) && err == nil; i++ {
		var grade Grade
		if grade, err = g.Grade(ctx, lesson, exercise, cells.Cell{Language: samples[i].Language, Source: samples[i].Source}); err == nil {
			if problem := misgraded(samples[i], grade); problem != "" {
				failf(samples[i].Line, "%s", problem)
			}
		}
	}
	return faults, err
}

// unsound says why the solution is no fit measure, or gives "".
func (s *suite) unsound() string {
	if s.exercise.Ordered && s.cases[0].runs == nil {
		return "The exercise is ordered, so its solution needs an ORDER BY."
	}
	if s.cases[0].expected.RowCount == 0 {
		return "The solution gives no rows on the visible table."
	}
	for pair := range slices.Chunk(s.cases, 2) {
		if !alike(pair[0].expected, pair[1].expected, pair[0].runs) {
			return "The solution depends on tie order: its result changes when these rows are reversed. Add a tie-break, or a unique rule.\n" + s.setup(pair[0].catalog)
		}
	}
	return ""
}

// misgraded says how a grade differs from what a sample declares, or gives "".
func misgraded(sample lessons.Sample, grade Grade) string {
	evidence := grade.Summary
	if grade.Error != nil {
		evidence += " " + grade.Error.Message
	}
	if grade.Slip != nil {
		evidence += " Its slip is " + grade.Slip.Code + "."
	}
	if grade.Counterexample != nil {
		evidence += "\n" + grade.Counterexample.Setup
	}
	switch {
	case sample.Right && !grade.Passed:
		return "This answer should pass. " + evidence
	case !sample.Right && grade.Passed:
		return "This answer is marked wrong, but passes."
	case !sample.Right && grade.Counterexample == nil:
		return "This wrong answer is refused before any table is tried, so it tests nothing. " + evidence
	case sample.Slip != "" && (grade.Slip == nil || grade.Slip.Code != sample.Slip):
		return "This answer is not found to have the slip " + sample.Slip + ". " + evidence
	}
	return ""
}
