package grade

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
)

// This file compares the two forms of a cell. It is stricter than alike, which marks answers: a reader sees both
// results, so the columns must stand in one order, and true is not 1.

// formTolerance is the relative error allowed between floats. Spark keeps six places of some quotients that DuckDB keeps as floats.
const formTolerance = 1e-6

// formsAgree says how the rows of a cell's PySpark form differ from those of its SQL form. Order, names and types may differ.
func formsAgree(sql, python cells.Result) error {
	a, b := rowsOrNone(sql), rowsOrNone(python)
	if len(a.Columns) != len(b.Columns) || len(a.Values) != len(b.Values) {
		return fmt.Errorf("it gives %d rows of %d columns, and the SQL %d of %d", len(b.Values), len(b.Columns), len(a.Values), len(a.Columns))
	}
	unmatched := slices.Clone(a.Values)
	for _, row := range b.Values {
		i := slices.IndexFunc(unmatched, func(other []*string) bool {
			for column := range row {
				if !sameAcrossForms(other[column], row[column], a, b, column) {
					return false
				}
			}
			return true
		})
		if i < 0 {
			return fmt.Errorf("the SQL lacks its row %s", list(textsOfRow(row)))
		}
		unmatched[i], unmatched = unmatched[0], unmatched[1:]
	}
	return nil
}

func rowsOrNone(result cells.Result) *cells.Rows {
	if result.Native == nil || result.Native.Rows == nil {
		return &cells.Rows{}
	}
	return result.Native.Rows
}

func sameAcrossForms(x, y *string, a, b *cells.Rows, column int) bool {
	switch {
	case x == nil || y == nil:
		return x == y
	case *x == *y:
		return true
	case !holdsNumbers(a, column) || !holdsNumbers(b, column):
		return false
	}
	p, _ := strconv.ParseFloat(*x, 64)
	q, _ := strconv.ParseFloat(*y, 64)
	if !strings.ContainsAny(*x+*y, ".eE") {
		return math.IsNaN(p) && math.IsNaN(q) || math.IsInf(p, 0) && p == q // whole numbers are equal only if their text is
	}
	return p == q || math.Abs(p-q) <= formTolerance*max(1, min(math.Abs(p), math.Abs(q)))
}

func textsOfRow(row []*string) []string {
	texts := make([]string, len(row))
	for i, value := range row {
		if texts[i] = "NULL"; value != nil {
			texts[i] = *value
		}
	}
	return texts
}
