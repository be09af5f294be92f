package grade

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
)

// fixed gives one result for every cell, so that verdicts the real engines never reach are tested too.
type fixed cells.Result

func (f fixed) Run(context.Context, cells.Request) (cells.Response, error) {
	return cells.Response{Results: []cells.Result{cells.Result(f)}}, nil
}

func TestCheck(t *testing.T) {
	rows := &cells.Output{Rows: &cells.Rows{Columns: []string{"x"}, Values: [][]*string{{new("1")}, {nil}}, RowCount: 2}}
	var (
		same    = fixed{Verdict: cells.Same, Native: rows}
		ties    = fixed{Verdict: cells.Ties, Native: rows}
		warned  = fixed{Verdict: cells.Same, Native: rows, Warnings: []cells.Warning{{Code: "null-order", Message: "Mind NULL.", Place: cells.Place{Line: 2}}}}
		invalid = fixed{Verdict: cells.Rejected, Error: &cells.Error{Kind: diag.Invalid, Message: "No such column.", Place: cells.Place{Line: 2}}}
		runaway = fixed(cells.Failure(cells.Both, diag.Limit, "Too slow.").Results[0])
	)
	for _, test := range []struct {
		settings, assertion string
		result              fixed
		want                string // the one failure, as "line: message"
	}{
		{"id=a", "x = 1, NULL\nx[2] = NULL\n2 rows", same, ""},
		{"id=a", "x = 1", same, "5: cell a: The assertion fails: x is 1, NULL, not 1."},
		{"id=a", "x[1] = 1.0", same, "5: cell a: The assertion fails: x[1] is 1, not 1.0."}, // text
		{"id=a expect=single", "", fixed{Verdict: cells.Single}, ""},
		{"id=a expect=single", "", same, "1: cell a: It is declared expect=single"},
		{"id=a", "x[3] = 1", same, "5: cell a: The assertion fails: there is no row 3"},
		{"id=a", "y = 1", same, "5: cell a: The assertion fails: there is no column y"},
		{"id=a", "3 rows", same, "5: cell a: The assertion fails: the row count is 2, not 3."},
		{"id=a", "error: No", same, "5: cell a: The assertion fails: the cell gives no error."},
		{"", "", same, "1: cell cell-1: Give it an id"},
		{"id=a oops", "", same, `1: "oops" is not a setting`},
		{"id=a", "", ties, "1: cell a: Tie order decides"},
		{"id=a expect=ties", "", ties, ""},
		{"id=a expect=ties", "", same, ""},
		{"id=a expect=ties", "", fixed{Verdict: cells.Differ, Summary: "They differ"}, "1: cell a: They differ"},
		{"id=a expect=ties", "", fixed{Verdict: cells.Unproven, Summary: "Unproven"}, "1: cell a: Unproven"},
		{"id=a", "", fixed{Verdict: cells.Single}, "1: cell a: It must run on both engines."},
		{"id=a", "2 rows", invalid, "3: cell a: No such column."},
		{"id=a expect=error", "error: such column", invalid, ""},
		{"id=a expect=error", "error: syntax", invalid, `5: cell a: The assertion fails: the error "No such column." does not say`},
		{"id=a expect=error", "2 rows", invalid, "5: cell a: The assertion fails: the cell gives no rows."},
		{"id=a expect=error", "", same, "1: cell a: It is declared expect=error, but it ran."},
		{"id=a expect=error", "", runaway, "2: cell a: Too slow."},
		{"id=a", "", warned, "3: cell a: Mind NULL. Mend it, or declare warns=null-order."},
		{"id=a warns=null-order", "", warned, ""},
		{"id=a warns=null-order", "", same, "1: cell a: It is declared to warn of null-order, but does not."},
	} {
		findings, err := Check(t.Context(), fstest.MapFS{
			"README.md": {Data: []byte("## Part\n- [One](one.md)")},
			"one.md":    {Data: fmt.Appendf(nil, "~~~sql %s\nSELECT\nx\n~~~\n<!-- assert %s -->", test.settings, test.assertion)},
		}, test.result)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.TrimPrefix(lessons.Faults(findings.Failures).Error(), "one.md:")
		if !strings.HasPrefix(got, test.want) || len(findings.Failures) != min(len(test.want), 1) {
			t.Errorf("%q, %q, %s: got %q, want %q", test.settings, test.assertion, test.result.Verdict, got, test.want)
		}
	}
}

// echo answers with a column of the numbers that a cell's source lists, and prints the source.
type echo struct{}

func (echo) Run(_ context.Context, request cells.Request) (cells.Response, error) {
	rows := &cells.Rows{Columns: []string{"x"}, Numeric: []bool{true}}
	for value := range strings.FieldsSeq(request.Source) {
		rows.Values = append(rows.Values, []*string{&value})
	}
	result := cells.Result{Verdict: cells.Same, Native: &cells.Output{Rows: rows}, Warnings: []cells.Warning{{Code: cells.OnePartition}}}
	return cells.Response{Stdout: request.Source, Results: []cells.Result{result}}, nil
}

func TestTwoForms(t *testing.T) {
	for _, test := range []struct{ sql, settings, python, assertion, want string }{
		{"800.0 1", "", "1 800.000000", "", ""},
		{"800.0", "", "800.000000", "x = 800", ""},
		{"0.3333333333", "", "0.333333", "x = 0.33", ""},
		{"0.336", "", "0.336", "sql x = 0.33", "7: cell a: The assertion fails"},
		{"1.4", "", "1.4", "python x = 1", "7: cell a in PySpark: The assertion fails"},
		{"1 1 2", "", "1 2 2", "", "4: cell a in PySpark: The two forms must agree, but the SQL lacks its row 2"},
		{"10000000", "", "10000001", "", "4: cell a in PySpark: The two forms must agree"},
		{"1 2", "", "1", "", "4: cell a in PySpark: The two forms must agree"},
		{"1", "differs", "2", "python x = 2", ""},
		{"1", "differs", "1", "", "4: cell a in PySpark: It is declared to differ"},
		{"1", "expect=ties", "2", "", ""},
		{"1", "", "1.0", "printed: 1.0", ""},
		{"1", "", "1", "printed: 2", "7: cell a in PySpark: The assertion fails: the cell does not print"},
		{"1", "id=b", "1", "", "4: This is the PySpark form of the cell a"},
	} {
		findings, err := Check(t.Context(), fstest.MapFS{
			"README.md": {Data: []byte("## Part\n- [One](one.md)")},
			"one.md":    {Data: fmt.Appendf(nil, "~~~sql id=a\n%s\n~~~\n~~~python %s\n%s\n~~~\n<!-- assert %s -->", test.sql, test.settings, test.python, test.assertion)},
		}, echo{})
		if err != nil {
			t.Fatal(err)
		}
		got := strings.TrimPrefix(lessons.Faults(findings.Failures).Error(), "one.md:")
		if !strings.HasPrefix(got, test.want) || len(findings.Failures) != min(len(test.want), 1) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
