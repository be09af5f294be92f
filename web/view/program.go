package view

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

var languages = []cells.Language{cells.SQL, cells.PySpark}

// languageNames are the languages as the page calls them.
var languageNames = map[cells.Language]string{cells.SQL: "SQL", cells.PySpark: "PySpark"}

// shownTable matches what show() prints.
var shownTable = regexp.MustCompile(`(?m)^\+[-+]*\+\n\|.*\|\n\+[-+]*\+\n(?:\|.*\|\n)*\+[-+]*\+\n(?:only showing top \d+ rows?$)?`)

// printsMore reports whether a program printed anything that the drawn tables do not say.
func (r Run) printsMore() bool {
	return len(shownTable.FindAllStringIndex(r.Stdout, len(r.Results)+1)) > len(r.Results) ||
		strings.TrimSpace(shownTable.ReplaceAllString(r.Stdout, "")) != ""
}

// sparkCondition tells Spark's conditions, such as MISSING_AGGREGATION, from the native engine's own codes.
var sparkCondition = regexp.MustCompile(`^[A-Z_][A-Z0-9_.]+$`)

// errorNames gives what one would search for: the class of the exception, and Spark's condition.
func errorNames(err *cells.Error) (names []string) {
	if err.Class != "" {
		names = append(names, err.Class)
	}
	if sparkCondition.MatchString(err.Code) {
		names = append(names, err.Code)
	}
	return names
}

// causeOf is an error's message without the condition that errorNames has.
func causeOf(err *cells.Error) string { return strings.TrimPrefix(err.Message, "["+err.Code+"] ") }

var pythonName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// tableCode is a table's name as it must be typed in a cell.
func tableCode(in cells.Cell, name string) string {
	switch {
	case in.Language != cells.PySpark:
		return columnCode(in, name)
	case pythonName.MatchString(name):
		return name
	}
	return "spark.table(" + strconv.Quote(syntax.Spark.Identifier(name)) + ")"
}

// columnCode is a column's name as it must be typed in a cell.
func columnCode(in cells.Cell, name string) string {
	switch {
	case in.Language == cells.PySpark && strings.Contains(name, "."):
		return strconv.Quote(syntax.Spark.Identifier(name))
	case in.Language == cells.PySpark:
		return strconv.Quote(name)
	case in.Dialect == cells.SparkDialect:
		return syntax.Spark.Identifier(name)
	}
	return syntax.DuckDB.Identifier(name)
}

// pySparkSteps names a query's clauses by the methods that they come from.
var pySparkSteps = map[string]string{"FROM": "reading", "WHERE": "filter", "GROUP BY": "groupBy", "HAVING": "filter"}

// inOwnWords is a result with its steps as the cell's language would say them. In PySpark, a step
// that only passes rows from one part of the translation to the next has no Clause, and is not shown.
func (r Run) inOwnWords(index int) cells.Result {
	result := r.Results[index]
	if r.Language != cells.PySpark {
		return result
	}
	steps := result.Steps
	result.Steps = make([]engine.Step, len(steps))
	for i, step := range steps {
		handsOver := step.Clause == "Result" || i > 0 && step.Clause == "FROM" && steps[i-1].Clause == "Result" && steps[i-1].Rows == step.Rows
		if !handsOver {
			step.Clause, step.Within = cmp.Or(pySparkSteps[step.Clause], step.Clause), ""
			result.Steps[i] = step
		}
	}
	return result
}
