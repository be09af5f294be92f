package view

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
)

// Preview is what a learner may see of an exercise before answering.
type Preview struct {
	Tables   []string // those that it reads
	Expected *cells.Rows
	Faults   lessons.Faults // why there is neither
}

// wrongValue marks where an answer differs from the expected result.
const wrongValue cells.Mark = "wrong"

var answerPrompts = map[cells.Language]string{
	cells.SQL:     "Write your query here",
	cells.PySpark: "Window and F are imported. End with .show()",
}

var gradeSigns = map[bool]sign{true: verdictSigns[cells.Same], false: verdictSigns[cells.Rejected]}

func (p Preview) tablesOf(lesson *lessons.Lesson) []*lessons.Table {
	return slices.DeleteFunc(lesson.Tables(), func(t *lessons.Table) bool {
		return !slices.ContainsFunc(p.Tables, func(name string) bool { return strings.EqualFold(name, t.Name) })
	})
}

func exerciseNumber(lesson *lessons.Lesson, exercise *lessons.Exercise) string {
	return number(slices.Index(lesson.Exercises(), exercise) + 1)
}

// whatCounts says what the grader looks at besides the values.
func whatCounts(exercise *lessons.Exercise) string {
	return map[[2]bool]string{
		{false, false}: "Row order and column names do not count.",
		{true, false}:  "Row order counts; column names do not.",
		{false, true}:  "Column names count; row order does not.",
		{true, true}:   "Row order and column names count.",
	}[[2]bool{exercise.Ordered, exercise.Named}]
}

func answerOf(lesson *lessons.Lesson, exercise *lessons.Exercise, language cells.Language) cellView {
	return cellView{
		Cell: cells.Cell{Language: language, Source: exercise.Starters[language].Source},
		id:   string(language) + "-" + exercise.ID, url: cellURL(LessonURL(lesson), exercise.ID),
		name: "Answer " + exerciseNumber(lesson, exercise), role: answerCell, above: lessons.AboveAnswer(language),
	}
}

// onCounterexample is a cell that runs an answer on a counterexample's rows.
func onCounterexample(lesson *lessons.Lesson, exercise *lessons.Exercise, answer cells.Cell, example *grade.Counterexample) cellView {
	c := answerOf(lesson, exercise, answer.Language)
	c.Cell, c.role, c.id, c.name = answer, scratchCell, "counter-"+c.id, c.name+" on the counterexample"
	c.above = append([]cells.Cell{{Language: cells.SQL, Source: example.Setup}}, c.above...)
	return c
}

// rowsGrid is a table of rows with nothing marked.
func rowsGrid(title string, rows *cells.Rows) grid {
	result := cells.Result{Native: &cells.Output{Engine: title, Rows: rows}}
	for row := range rows.Values[:min(len(rows.Values), cells.DefaultPageSize)] {
		result.Lines = append(result.Lines, cells.Line{Native: row})
	}
	g := sideGrids(result, false)[0]
	if len(g.rows) < rows.RowCount {
		g.detail = "the first " + number(len(g.rows)) + " of " + g.detail
	}
	return g
}

// comparison sets the expected rows and the answer's against each other as if two engines had given them.
func comparison(example *grade.Counterexample, answer string) cells.Result {
	actual := *example.Actual
	actual.Types = example.Expected.Types // types do not count, so no head may point at them
	result := cells.Result{
		Native: &cells.Output{Engine: "Expected", Rows: example.Expected},
		DuckDB: &cells.Output{Engine: answer, Rows: &actual},
	}
	for _, line := range example.Lines {
		marks := make([]cells.Mark, len(line.Differs))
		for column, differs := range line.Differs {
			if differs {
				marks[column] = wrongValue
			}
		}
		result.Lines = append(result.Lines, cells.Line{Native: line.Expected, DuckDB: line.Actual, Marks: marks})
	}
	return result
}

func mergedComparison(result cells.Result) grid {
	g := mergedGrid(result)
	g.title, g.detail = "Expected and "+strings.ToLower(result.DuckDB.Engine), strings.TrimSuffix(g.detail, sharedOnce)
	return g
}
