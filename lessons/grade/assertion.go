package grade

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// test says why an assertion is false of a result. It reads the native rows, whose order is the page's;
// the verdict has already tied DuckDB's to them.
func test(assertion lessons.Assertion, response cells.Response) error {
	if assertion.Claim == lessons.Printed {
		if !strings.Contains(response.Stdout, assertion.Values[0]) {
			return fmt.Errorf("the cell does not print %q", assertion.Values[0])
		}
		return nil
	}
	result := lastResult(response)
	if assertion.Claim == lessons.ErrorSays {
		return testError(assertion.Values[0], result.Error)
	}
	if result.Native == nil || result.Native.Rows == nil {
		return errors.New("the cell gives no rows")
	}
	rows := result.Native.Rows
	if assertion.Claim == lessons.RowsAre {
		if rows.RowCount != assertion.Number {
			return fmt.Errorf("the row count is %d, not %d", rows.RowCount, assertion.Number)
		}
		return nil
	}
	got, err := column(rows, assertion.Column)
	if err != nil {
		return err
	}
	subject := assertion.Column
	if row := assertion.Number; assertion.Claim == lessons.ValueIs {
		if row > len(got) {
			return fmt.Errorf("there is no row %d; the row count is %d", row, len(got))
		}
		got, subject = got[row-1:row], fmt.Sprintf("%s[%d]", subject, row)
	}
	numeric := holdsNumbers(rows, slices.Index(rows.Columns, assertion.Column))
	if !slices.EqualFunc(got, assertion.Values, func(value, quoted string) bool { return value == quoted || numeric && roundsTo(value, quoted) }) {
		return fmt.Errorf("%s is %s, not %s", subject, list(got), list(assertion.Values))
	}
	return nil
}

// lastResult is the result that assertions speak of, or the zero Result.
func lastResult(response cells.Response) cells.Result {
	if len(response.Results) == 0 {
		return cells.Result{}
	}
	return response.Results[len(response.Results)-1]
}

func holdsNumbers(rows *cells.Rows, column int) bool {
	return column < len(rows.Numeric) && rows.Numeric[column]
}

// roundsTo reports whether a number is the quoted one: exactly if that is whole, and else to the digits that it has.
func roundsTo(value, quoted string) bool {
	a, errA := decimalOf(value)
	b, errB := decimalOf(quoted)
	if errA != nil || errB != nil {
		return false
	}
	if _, fraction, ok := strings.Cut(quoted, "."); ok && !strings.ContainsAny(fraction, "eE") {
		return a.FloatString(len(fraction)) == b.FloatString(len(fraction))
	}
	return a.Cmp(b) == 0
}

func decimalOf(text string) (*big.Rat, error) {
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return nil, err
	}
	if number, ok := new(big.Rat).SetString(text); ok {
		return number, nil
	}
	return nil, strconv.ErrRange
}

func testError(words string, err *cells.Error) error {
	switch {
	case err == nil:
		return errors.New("the cell gives no error")
	case !strings.Contains(err.Message, words) && words != err.Class && words != err.Code:
		return fmt.Errorf("the error %q does not say %q", err.Message, words)
	}
	return nil
}

func column(rows *cells.Rows, name string) ([]string, error) {
	index := slices.Index(rows.Columns, name)
	if index < 0 {
		return nil, fmt.Errorf("there is no column %s among %s", name, list(rows.Columns))
	}
	values := make([]string, len(rows.Values))
	for i, row := range rows.Values {
		values[i] = textsOfRow(row)[index]
	}
	return values, nil
}

func list(values []string) string {
	const most = 20
	switch {
	case len(values) == 0:
		return "empty"
	case len(values) > most:
		return fmt.Sprintf("%s and %d more", list(values[:most]), len(values)-most)
	}
	return strings.Join(values, ", ")
}
