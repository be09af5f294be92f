package report

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func printed(t *testing.T, format Format, source Source, result cells.Result) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	printer := NewPrinter(format, &out, &errs)
	printer.Print(source, cells.Response{Results: []cells.Result{result}})
	if err := printer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String(), errs.String()
}

func output(engine string, values ...[]*string) *cells.Output {
	rows := &cells.Rows{Columns: []string{"name", "n"}, Numeric: []bool{false, true}, Values: values, RowCount: len(values)}
	return &cells.Output{Engine: engine, Rows: rows}
}

func TestTableIsAlignedAndInert(t *testing.T) {
	got, _ := printed(t, Table, Source{}, cells.Result{Verdict: cells.Single, Summary: "One \x1b ran", Native: output("A",
		[]*string{new("北京烤鸭"), new("1")},
		[]*string{new("e\u0301\x1b[2J\n"), nil},
		[]*string{new("\u202e\u009b"), new("22")},
	)})
	want := `name         |    n
-------------+-----
北京烤鸭     |    1
` + "e\u0301" + `\x1b[2J\n   | NULL
\u202e\u009b |   22
3 rows · A 0.00 ms
single: One \x1b ran
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDisagreementShowsBothTables(t *testing.T) {
	got, _ := printed(t, Table, Source{}, cells.Result{
		Verdict: cells.Differ, Summary: "They differ",
		Native: output("A", []*string{new("x"), new("1")}), DuckDB: output("B", []*string{new("x"), new("2")}),
	})
	for _, want := range []string{"A\nname | n\n-----+--\nx    | 1\n", "B\nname | n\n-----+--\nx    | 2\n", "differ: They differ"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func TestCSVReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []string{"a", ",", `"`, "\n", " ", "表", "\t"}
	rows := make([][]*string, 200)
	for i := range rows {
		text := ""
		for range random.IntN(5) {
			text += alphabet[random.IntN(len(alphabet))]
		}
		rows[i] = []*string{&text, nil}
	}
	got, _ := printed(t, CSV, Source{}, cells.Result{Native: output("A", rows...)})
	records, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	if err != nil || len(records) != len(rows)+1 {
		t.Fatalf("got %d records, %v", len(records), err)
	}
	for i, row := range rows {
		if records[i+1][0] != *row[0] || records[i+1][1] != "" {
			t.Errorf("%q came back as %q", *row[0], records[i+1])
		}
	}
}

func TestCaret(t *testing.T) {
	long := strings.Repeat("a", 100)
	for _, test := range []struct {
		text  string
		place cells.Place
		want  string
	}{
		{"SELECT\r\n\t'表', oops\r\n", cells.Place{Line: 2, Column: 7, EndLine: 2, EndColumn: 11},
			"q.md:11:7: error: No.\n 11 |     '表', oops\n    |           ^^^^\n"},
		{"SELECT (", cells.Place{Line: 1, Column: 9, EndLine: 1, EndColumn: 9},
			"q.md:10:9: error: No.\n 10 | SELECT (\n    |         ^\n"},
		{"a 'b\nc", cells.Place{Line: 1, Column: 3, EndLine: 2, EndColumn: 2},
			"q.md:10:3: error: No.\n 10 | a 'b\n    |   ^^\n"},
		{long + "!" + long, cells.Place{Line: 1, Column: 101, EndLine: 1, EndColumn: 102},
			"q.md:10:101: error: No.\n 10 | ..." + long[:60] + "!" + long[:60] + "...\n    | " + strings.Repeat(" ", 63) + "^\n"},
		{"SELECT", cells.Place{}, "q.md: error: No.\n"},
	} {
		result := cells.Result{Verdict: cells.Rejected, Error: &cells.Error{Message: "No.", Place: test.place}}
		if _, got := printed(t, Table, Source{File: "q.md", Line: 10, Text: test.text}, result); got != test.want {
			t.Errorf("got\n%s\nwant\n%s", got, test.want)
		}
	}
}
