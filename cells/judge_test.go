package cells_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// tied has so many ties that two engines are all but sure to break some differently.
func tied(source string) cells.Request {
	text := []byte("id,g,k,v\n")
	for i := range 3000 {
		text = fmt.Appendf(text, "%d,g%d,%d,%d\n", i*7%3000, i%3, i*31%5, i*17%101)
	}
	return cells.Request{Tables: []cells.Table{{Name: "t", CSV: string(text)}}, Source: source}
}

// marked lists the columns in which some value on the page has a mark.
func marked(result cells.Result, mark cells.Mark) (names []string) {
	for column, name := range result.Native.Columns {
		if slices.ContainsFunc(result.Lines, func(line cells.Line) bool { return line.Marks != nil && line.Marks[column] == mark }) {
			names = append(names, name)
		}
	}
	return names
}

func TestRowOrderIsNoDifference(t *testing.T) {
	result := only(t, newRunner(t), tied("SELECT id, rank() OVER (PARTITION BY g ORDER BY k) FROM t"))
	if result.Verdict != cells.Same || !result.LinedUp || values(result.Native) != values(result.DuckDB) {
		t.Errorf("got %s", dump(result))
	}
}

func TestTiesAreProved(t *testing.T) {
	runner := newRunner(t)
	const numbered = "SELECT row_number() OVER w AS n, sum(v) OVER (w ROWS 1 PRECEDING) AS s, id FROM t WINDOW w AS (PARTITION BY g ORDER BY k)"
	for _, source := range []string{
		numbered,
		"SELECT sum(n * id), now() FROM (" + numbered + ")",
		"SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY k) % 7 = 0",
		"SELECT id FROM (" + numbered + ") ORDER BY n LIMIT 40",
	} {
		if result := only(t, runner, tied(source)); result.Verdict != cells.Ties || marked(result, cells.Mismatch) != nil {
			t.Errorf("%s: got %.600s", source, dump(result))
		}
	}
	if got := marked(only(t, runner, tied(numbered)), cells.Tie); !slices.Equal(got, []string{"n", "s"}) {
		t.Errorf("the columns marked as ties are %q", got)
	}
	// Both engines go on from the native table, so the tie does not come back as a mismatch.
	if result := only(t, runner, tied("CREATE TABLE u AS "+numbered+"; FROM u")); result.Verdict != cells.Same {
		t.Errorf("got %.600s", dump(result))
	}
	runner.Obstruct("It is out of reach.")
	if result := only(t, runner, tied(numbered)); result.Verdict != cells.Unproven || !strings.Contains(dump(result.Notes), "out of reach") {
		t.Errorf("got %.600s", dump(result))
	}
}

func TestABrokenEngineDiffersOnTiedData(t *testing.T) {
	const query = `SELECT id, row_number() OVER w AS n, sum(v) OVER (w ROWS UNBOUNDED PRECEDING) AS s, count(*) OVER w AS c
		FROM t WINDOW w AS (PARTITION BY g ORDER BY k) ORDER BY g DESC`
	for _, c := range []struct {
		written, computed string
		red               []string
	}{
		{"row_number()", "rank()", []string{"n"}},
		{"ROWS", "RANGE", []string{"s"}},
		{"count(*) OVER w", "(count(*) OVER w)::INTEGER", nil},
		{"g DESC", "g", nil},
	} {
		for _, source := range []string{query, "CREATE TABLE u AS " + query} {
			if c.written == "g DESC" && source != query {
				continue // a table has no order
			}
			runner := newRunner(t)
			runner.Misread(c.written, c.computed)
			result := only(t, runner, tied(source))
			if result.Verdict != cells.Differ || c.red != nil && (!slices.Equal(marked(result, cells.Mismatch), c.red) || marked(result, cells.Tie) == nil) {
				t.Errorf("%s as %s: got %s, red in %q, %s", c.written, c.computed, result.Verdict, marked(result, cells.Mismatch), dump(result.Notes))
			}
			if again := only(t, runner, cells.Request{Source: result.Repro}); again.Verdict != cells.Differ || again.LineCount > 3 {
				t.Errorf("%s as %s: got %s on %d rows from\n%.600s", c.written, c.computed, again.Verdict, again.LineCount, result.Repro)
			}
		}
	}
}

func TestALostRowDiffers(t *testing.T) {
	runner := newRunner(t)
	runner.Spoil(func(t *table.Table) *table.Table { return t.Take(table.Sequence[int32](t.Len())[min(1, t.Len()):]) })
	result := only(t, runner, notebook(threeRanks))
	if last := result.Lines[5]; result.Verdict != cells.Differ || last.Native != -1 || last.Marks[0] != cells.Mismatch ||
		*result.DuckDB.Values[last.DuckDB][1] != "Tablet" || strings.Count(result.Repro, "\n  (") != 1 {
		t.Errorf("got %s", dump(result))
	}
}

func TestAcceptingInvalidSQLDiffers(t *testing.T) {
	runner := newRunner(t)
	runner.Misread("salez", "sales")
	result := only(t, runner, notebook("SELECT salez FROM products"))
	if result.Verdict != cells.Differ || result.DuckDB.Error.Kind != diag.Invalid || !strings.HasPrefix(result.Repro, "CREATE TABLE products") {
		t.Errorf("got %s", dump(result))
	}
}

func TestRefusingValidSQLIsOurGap(t *testing.T) {
	runner := newRunner(t)
	runner.Misread("sales", "salez")
	result := only(t, runner, notebook("SELECT sales FROM products"))
	if e := result.Native.Error; result.Verdict != cells.Single || e.Kind != diag.Unsupported || !strings.Contains(e.Message, "does not support `sales`") {
		t.Errorf("got %s", dump(result))
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	runner := newRunner(t)
	runner.Spoil(func(*table.Table) *table.Table { panic("on purpose") })
	result := only(t, runner, notebook("SELECT 1"))
	if result.Verdict != cells.Single || values(result.DuckDB) != "1" || !strings.Contains(result.Native.Error.Message, "on purpose") {
		t.Errorf("got %s", dump(result))
	}
}

func TestAReproKeepsEveryValue(t *testing.T) {
	const setUp = `CREATE TABLE "odd one" AS SELECT 'it''s' AS "a b", 0.1::DOUBLE AS f, 'nan'::DOUBLE AS n, 1.50 AS d, DATE '2024-02-29' AS day,
		INTERVAL 36 HOURS AS i, [1, NULL] AS l, {'x': 'y, z'} AS s, NULL::INT AS z, -170141183460469231731687303715884105727 AS h;
		CREATE VIEW v AS FROM "odd one"`
	runner := newRunner(t)
	runner.Misread("1 AS one", "2 AS one")
	first := only(t, runner, notebook(setUp, "SELECT *, 1 AS one FROM v"))
	again := only(t, runner, cells.Request{Source: first.Repro})
	if strings.Contains(first.Repro, "products") || again.Verdict != cells.Differ || dump(again.DuckDB.Rows) != dump(first.DuckDB.Rows) {
		t.Errorf("%s\ngave %s", first.Repro, dump(again))
	}
}

func TestDuckDBCannotRangeOverASubquery(t *testing.T) {
	result := only(t, newRunner(t), notebook("SELECT count(*) OVER (ORDER BY (SELECT 1) RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM products"))
	if result.Verdict != cells.Single || values(result.Native) != "6|6|6|6|6|6" || result.DuckDB.Error.Kind != diag.Unsupported {
		t.Errorf("got %s", dump(result))
	}
}
