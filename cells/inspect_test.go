package cells_test

import (
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

// endless would outlast any test, and any memory, if it were executed.
const endless = "SELECT a.range AS n FROM range(1000000) a, range(1000000) b, range(1000000) c"

func inspect(t *testing.T, runner *cells.Runner, what cells.Inspect, sources ...string) *cells.Inspection {
	t.Helper()
	request := notebook(sources...)
	request.Inspect = what
	response := runner.Run(t.Context(), request)
	if response.Inspection == nil || len(response.Results) > 0 {
		t.Fatalf("%q gave %s", sources, dump(response))
	}
	return response.Inspection
}

func TestInspectFindsPythonsSyntaxErrors(t *testing.T) {
	runner := newRunner(t)
	for source, want := range map[string]struct {
		line       int
		unfinished bool
	}{
		"while True: pass":  {},
		"class A: pass":     {},
		"x = 1\ny = = 2\nz": {2, false},
		"f(1,\n2":           {1, true},
		"x = 'a":            {1, true},
		"if x:":             {1, true},
	} {
		found := runner.Run(t.Context(), cells.Request{Language: cells.PySpark, Source: source, Inspect: cells.InspectText}).Inspection.Mistakes
		if len(found) != min(want.line, 1) || len(found) > 0 && (found[0].Line != want.line || found[0].Unfinished != want.unfinished) {
			t.Errorf("%q: got %+v", source, found)
		}
	}
}

func TestInspectFindsMistakes(t *testing.T) {
	runner := newRunner(t)
	for _, c := range []struct {
		want  string // the underlined texts; … marks one in an unfinished statement
		cells []string
	}{
		{"", []string{threeRanks}},
		{"", []string{""}},
		{"slaes", []string{"SELECT 'é', slaes FROM products"}},
		{"a|nowhere", []string{"SELECT a FROM products; SELECT 1; FROM nowhere"}},
		{"sales…", []string{"SELECT sales, 1"}},
		{"w…", []string{"SELECT rank() OVER w FROM products"}},
		{"WHERE…", []string{"SELECT * FROM products WHERE"}},
		{"(…", []string{"SELECT rank() OVER (ORDER BY sales"}},
		{"m", []string{"CREATE TABLE t AS " + endless + "; SELECT n FROM t; SELECT m FROM t"}},
		{"m", []string{"CREATE TABLE t AS " + endless, "INSERT INTO t " + endless, "SELECT n FROM t; SELECT m FROM t"}},
		{"n", []string{"CREATE VIEW v (m) AS " + endless + "; SELECT m FROM v; SELECT n FROM v"}},
		{"products", []string{"DROP TABLE products; FROM products"}},
		{"nope", []string{"CREATE TABLE t AS SELECT nope FROM products; FROM t"}},
		{"nope", []string{"SUMMARIZE products; SELECT nope FROM products"}},
		{"", []string{"PIVOT products ON category USING sum(sales)"}},
		{"", []string{"SELECT rowid FROM products; FROM duckdb_tables; FROM sqlite_master"}},
		{"", []string{"CREATE MACRO twice(x) AS 2 * x; SELECT twice(1)"}},
		{"", []string{"ALTER TABLE products ADD COLUMN cost INT", "SELECT cost FROM products"}},
	} {
		var marked []string
		for _, mistake := range inspect(t, runner, cells.InspectText, c.cells...).Mistakes {
			text := c.cells[len(c.cells)-1][mistake.Start:mistake.End]
			if mistake.Unfinished {
				text += "…"
			}
			marked = append(marked, text)
		}
		if got := strings.Join(marked, "|"); got != c.want {
			t.Errorf("%q: marked %q, want %q", c.cells, got, c.want)
		}
	}
}

func TestInspectUsesWhatWasRun(t *testing.T) {
	runner, sources := newRunner(t), []string{"ALTER TABLE products ADD COLUMN cost INT", "SELECT cost, price FROM products"}
	runner.Run(t.Context(), notebook(sources...))
	if found := inspect(t, runner, cells.InspectText, sources...).Mistakes; len(found) != 1 || !strings.Contains(found[0].Message, "price") {
		t.Errorf("got %s", dump(found))
	}
	// Inspecting leaves nothing behind for a run to meet.
	inspect(t, runner, cells.InspectText, "CREATE TABLE t AS SELECT 1 AS n", "SELECT m FROM t")
	if result := only(t, runner, notebook("CREATE TABLE t AS SELECT 1 AS n", "FROM t")); result.Verdict != cells.Same || result.LineCount != 1 {
		t.Errorf("got %s", dump(result))
	}
}

func TestInspectListsRelations(t *testing.T) {
	runner := newRunner(t)
	const above = "CREATE VIEW v AS SELECT sales, NULL::DATE AS d FROM products WHERE sales = 600"
	named := inspect(t, runner, cells.InspectText, above, "CREATE TABLE t (a INT); DROP TABLE t").Relations
	if len(named) != 3 || dump(named[1].Types) != `["INTEGER","DATE"]` || dump(named[2].Columns) != `["a"]` || named[0].Values != nil {
		t.Errorf("got %s", dump(named))
	}
	found := inspect(t, runner, cells.InspectTables, above, "CREATE TABLE broken AS FROM nowhere", "CREATE TABLE own (a INT)")
	if len(found.Relations) != 2 || len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "nowhere") {
		t.Fatalf("got %s", dump(found))
	}
	if stored := found.Relations[0]; stored.RowCount != 6 || len(stored.Values) != 3 || stored.View {
		t.Errorf("got %s", dump(stored))
	}
	if view := found.Relations[1]; view.RowCount != 1 || dump(view.Values) != `[["600",null]]` || !view.View {
		t.Errorf("got %s", dump(view))
	}
}
