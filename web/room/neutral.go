package room

import (
	"regexp"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons/grade"
)

const (
	otherText    = "(other)"
	maxExtraRows = 5 // of an answer, beyond the expected ones
)

// wordless matches a number, a truth value, a date, a time or an interval.
var wordless = regexp.MustCompile(`^(-?\d{1,20}(\.\d{1,20})?(e[-+]?\d{1,3})?|true|false|\d{4}-\d\d-\d\d|` +
	`(\d{4}-\d\d-\d\d |-?\d{1,6} days? )?-?\d{2,6}:\d\d(:\d\d(\.\d{1,9})?)?|-?\d{1,6} days?)$`)

// neutral copies a counterexample without anything that a learner could have worded: the answer's rows get
// the expected headers, and keep only those values that are wordless or that the tables hold.
func neutral(example *grade.Counterexample) *grade.Counterexample {
	shown := &grade.Counterexample{Tables: example.Tables, Expected: example.Expected}
	if example.Actual == nil {
		return shown
	}
	known := map[string]bool{}
	for _, t := range append([]grade.Table{{Rows: example.Expected}}, example.Tables...) {
		for _, value := range ValuesOf(t.Rows) {
			known[value] = true
		}
	}
	actual := *example.Expected
	actual.Values, actual.RowCount = nil, example.Actual.RowCount
	for _, line := range example.Lines[:min(len(example.Lines), len(example.Expected.Values)+maxExtraRows)] {
		if line.Actual >= 0 {
			var row []*string
			for _, value := range example.Actual.Values[line.Actual] {
				if value != nil && !known[*value] && !wordless.MatchString(*value) {
					value = new(otherText)
				}
				row = append(row, value)
			}
			line.Actual, actual.Values = len(actual.Values), append(actual.Values, row)
		}
		shown.Lines = append(shown.Lines, line)
	}
	shown.Actual = &actual
	return shown
}

// ValuesOf lists every value but NULL.
func ValuesOf(rows *cells.Rows) (values []string) {
	for _, row := range rows.Values {
		for _, value := range row {
			if value != nil {
				values = append(values, *value)
			}
		}
	}
	return values
}
