package grade

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// test says why an assertion is false of a result. It reads the native rows, whose order is the page's;
// the verdict has already tied DuckDB's to them.
func test(assertion lessons.Assertion, result cells.Result) error {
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
	if !slices.Equal(got, assertion.Values) {
		return fmt.Errorf("%s is %s, not %s", subject, list(got), list(assertion.Values))
	}
	return nil
}

func testError(words string, err *cells.Error) error {
	switch {
	case err == nil:
		return errors.New("the cell gives no error")
	case !strings.Contains(err.Message, words):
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
		if values[i] = "NULL"; row[index] != nil {
			values[i] = *row[index]
		}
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
