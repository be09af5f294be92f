package grade

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file compares results as a fair marker would: 2 is 2.0, true is 1, a date is its midnight, and a number need not have every digit.

// answerTolerance allows for Spark's decimals, which keep six places of a quotient, even once it is a percentage.
const answerTolerance = 1e-4

// inOrderOf puts an answer's columns in the expected order, if they have the expected names.
func inOrderOf(expected, actual *cells.Rows) *cells.Rows {
	var places []int
	for _, name := range expected.Columns {
		at := slices.IndexFunc(actual.Columns, func(other string) bool { return strings.EqualFold(name, other) })
		if at < 0 || slices.Contains(places, at) {
			return actual
		}
		places = append(places, at)
	}
	if len(places) != len(actual.Columns) || slices.IsSorted(places) {
		return actual
	}
	moved := &cells.Rows{Columns: picked(actual.Columns, places), Types: picked(actual.Types, places), Numeric: picked(actual.Numeric, places), RowCount: actual.RowCount}
	for _, row := range actual.Values {
		moved.Values = append(moved.Values, picked(row, places))
	}
	return moved
}

func picked[T any](items []T, places []int) []T {
	taken := make([]T, len(places))
	for i, place := range places {
		taken[i] = items[place]
	}
	return taken
}

// spelling gives all values of one column that mean the same one text.
type spelling struct{ numbers []float64 }

var truths = map[string]string{"true": "1", "false": "0"}

func (s *spelling) of(value, sqlType string, numeric bool) string {
	if sqlType == "BOOLEAN" {
		value, numeric = truths[value], true
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil && numeric && !math.IsNaN(number) {
		at := slices.IndexFunc(s.numbers, func(other float64) bool {
			return number == other || math.Abs(number-other) <= max(answerTolerance, 1e-12*math.Abs(other))
		})
		if at < 0 {
			at, s.numbers = len(s.numbers), append(s.numbers, number)
		}
		return "\x00" + strconv.Itoa(at)
	}
	if strings.HasPrefix(sqlType, "TIMESTAMP") {
		return strings.TrimSuffix(strings.TrimSuffix(value, "+00"), " 00:00:00")
	}
	return value
}

func spelt(rows *cells.Rows, spellings []spelling) *table.Table {
	t := &table.Table{Names: rows.Columns}
	for i := range rows.Columns {
		texts, nulls := make([]string, len(rows.Values)), table.NewBitmap(len(rows.Values))
		for row, values := range rows.Values {
			if values[i] == nil {
				nulls.Set(row)
			} else {
				texts[row] = spellings[i].of(*values[i], rows.Types[i], rows.Numeric[i])
			}
		}
		t.Columns = append(t.Columns, table.New(table.Varchar.Type(), texts, nulls))
	}
	return t
}

// lineUp compares two results that have as many columns. runs says which expected rows may come in any order; nil is all.
func lineUp(expected, actual *cells.Rows, runs []int32) *compare.Diff {
	spellings := make([]spelling, len(expected.Columns))
	return compare.Tables(spelt(expected, spellings), spelt(actual, spellings), compare.Options{Runs: runs, Identifying: []int{0}})
}

// alike reports whether two results are the same answer.
func alike(expected, actual *cells.Rows, runs []int32) bool {
	return expected != nil && actual != nil && len(expected.Columns) == len(actual.Columns) && expected.RowCount == actual.RowCount &&
		lineUp(expected, inOrderOf(expected, actual), runs).Same()
}
