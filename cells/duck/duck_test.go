package duck

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

func start(t testing.TB) *DB {
	t.Helper()
	db, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// request runs statements as typed in one session, and returns what the last gave.
func request(ctx context.Context, db *DB, catalog engine.Catalog, statements ...string) (answer cells.Answer, err error) {
	session := db.Open()
	defer session.Close()
	err = session.Hold(ctx, catalog)
	for i := 0; err == nil && i < len(statements); i++ {
		answer, err = session.Run(ctx, cells.Statement{Source: statements[i], Span: diag.Span{End: len(statements[i])}})
	}
	return answer, err
}

func ask(t *testing.T, db *DB, catalog engine.Catalog, statements ...string) cells.Answer {
	t.Helper()
	answer, err := request(t.Context(), db, catalog, statements...)
	if err != nil {
		t.Fatalf("%q: %v", statements, err)
	}
	return answer
}

// expressions has every type that we share, as a function of the row number i.
var expressions = []string{
	"NULL", "i % 2 = 0", "(i % 200 - 100)::TINYINT", "(-i)::SMALLINT", "(-i)::INTEGER", "-i * 1000000000000",
	"i::HUGEINT * -100000000000000000000", "i::HUGEINT", "(i % 256)::UTINYINT", "(60000 + i)::USMALLINT", "(4000000000 + i)::UINTEGER",
	"hash(i)", "(i / 10 - 9)::DECIMAL(4,1)", "(i / 7)::DECIMAL(9,3)", "(i / 7)::DECIMAL(18,6)", "(-i / 7)::DECIMAL(38,30)",
	"(i / 8)::FLOAT", "i / 7", "repeat('é', i % 9)", "'row number ' || i", "DATE '1969-01-01' + i::INTEGER",
	"TIME '01:02:03' + to_seconds(i)", "TIMESTAMP '2024-01-01' + to_milliseconds(i)", "TIMESTAMPTZ '2024-01-01' + to_hours(i)",
	"to_months(i::INTEGER) + to_days(3) + to_seconds(i)", "range(i % 4)", "[[i::VARCHAR, NULL], NULL, []]",
	"{'a': i, 'b c': [{'d': 'a rather long string'}]}", "(i, 'x')",
}

func TestValuesSurviveBothWays(t *testing.T) {
	db := start(t)
	for _, expression := range expressions {
		sql := fmt.Sprintf("SELECT CASE WHEN i %% 67 <> 3 THEN %s END AS x, x::VARCHAR AS text, typeof(x) AS type FROM range(4200) t(i)", expression)
		answer := ask(t, db, engine.Catalog{}, sql)
		columns := answer.Table.Columns
		if answer.Table.Len() != 4200 || answer.Types[0] != columns[2].String(0) || columns[0].Type().String() != answer.Types[0] {
			t.Fatalf("%s: %d rows of %s, want %s", expression, answer.Table.Len(), answer.Types[0], columns[2].String(0))
		}
		for row := range answer.Table.Len() {
			if got, want := columns[0].String(row), columns[1].String(row); got != want {
				t.Fatalf("%s, row %d: got %s, want %s", expression, row, got, want)
			}
		}
		if back := ask(t, db, engine.Catalog{}.With("my table", answer.Table), `FROM "my table"`); !compare.Identical(answer.Table, back.Table) {
			t.Errorf("%s changed on its way into DuckDB", expression)
		}
	}
}

func TestTypesThatWeLackArriveAsText(t *testing.T) {
	answer := ask(t, start(t), engine.Catalog{}, "SELECT 1 AS a, map{1: 2} AS a, ['{}'::JSON] AS b -- done")
	got := fmt.Sprint(answer.Table.Names, answer.Types, answer.Table.Columns[1].String(0))
	if want := "[a a b] [INTEGER MAP(INTEGER, INTEGER) JSON[]]{1=2}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsPointIntoTheCell(t *testing.T) {
	session := start(t).Open()
	defer session.Close()
	const source = "SELECT 1;\nSELECT 'é', nope FROM range(3)"
	for _, plain := range []bool{true, false} {
		_, err := session.Run(t.Context(), cells.Statement{Source: source, Span: diag.Span{Start: 10, End: len(source)}, Plain: plain})
		if e, ok := errors.AsType[*diag.Error](err); !ok || e.Kind != diag.Invalid || e.Span.Text(source) != "nope" {
			t.Errorf("got %#v", err)
		}
	}
}

func TestFilesAreOutOfReach(t *testing.T) {
	db, folder := start(t), t.TempDir()
	existing, fresh := filepath.Join(folder, "in.csv"), filepath.Join(folder, "out")
	if err := os.WriteFile(existing, []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, sql := range []string{
		"FROM '" + existing + "'", "FROM read_text('" + existing + "')", "FROM glob('" + folder + "/*')",
		"COPY (SELECT 1) TO '" + fresh + "'", "ATTACH '" + fresh + "'", "EXPORT DATABASE '" + fresh + "'", "LOAD '" + existing + "'",
	} {
		_, err := request(t.Context(), db, engine.Catalog{}, sql)
		if e, ok := errors.AsType[*diag.Error](err); !ok || e.Code != cells.CodeFileAccess {
			t.Errorf("%s: got %v", sql, err)
		}
	}
	if _, err := os.Stat(fresh); err == nil {
		t.Error("a file was written")
	}
	if _, err := request(t.Context(), db, engine.Catalog{}, "SET enable_external_access = true"); err == nil {
		t.Error("the settings are not locked")
	}
	if paths := ask(t, db, engine.Catalog{}, `SELECT name FROM duckdb_settings() WHERE regexp_matches(value, '^([/~]|.:\\)')`); paths.Table.Len() > 0 {
		t.Errorf("the setting %s names a folder", paths.Table.Columns[0].String(0))
	}
}

func TestASessionLeavesNothingBehind(t *testing.T) {
	const survey = `SELECT upper('a'), current_database(), getvariable('v'), (SELECT sum(x) FROM t),
		(SELECT list(table_name) FROM duckdb_tables()), (SELECT count(*) FROM duckdb_views() WHERE NOT internal),
		(SELECT count(*) FROM duckdb_databases()), (SELECT count(*) FROM duckdb_prepared_statements()), (SELECT count(*) FROM duckdb_logs())`
	db := start(t)
	rows := ask(t, db, engine.Catalog{}, "SELECT 1 AS x").Table
	catalog := engine.Catalog{}.With("t", rows)
	want := ask(t, db, catalog, survey).Table
	check := func(after string) {
		if !compare.Identical(want, ask(t, db, catalog, survey).Table) {
			t.Errorf("the next session sees %s", after)
		}
	}
	for _, script := range []string{
		"CREATE TABLE u (a INT)", "CREATE TEMP TABLE t AS SELECT 5 AS x", "UPDATE t SET x = 2", "DROP TABLE t", "CREATE VIEW v AS SELECT 1",
		"CREATE MACRO upper(s) AS 'no'", "ATTACH ':memory:' AS m; USE m", "SET VARIABLE v = 1", "PREPARE p AS SELECT 1",
		"BEGIN; DELETE FROM t", "FROM query('FROM enable_' || 'logging()'); SELECT 1", "SELECT typo",
	} {
		_, _ = request(t.Context(), db, catalog, strings.Split(script, "; ")...)
		check(script)
	}
	for sql, target := range map[string]string{
		"CREATE TABLE u (a INT)": "u", "INSERT INTO t VALUES (2)": "T", "DROP TABLE t": "t",
		"CREATE VIEW v AS SELECT 1": "v", "CREATE OR REPLACE TEMP TABLE t AS SELECT 5 AS x": "t",
	} {
		session, statement := db.Open(), cells.PlainQuery(sql)
		statement.Target = target
		err := session.Hold(t.Context(), catalog.With("private", rows))
		if err == nil {
			_, err = session.Run(t.Context(), statement)
		}
		if session.Close(); err != nil {
			t.Fatal(err)
		}
		check(sql)
	}
}

func TestCancellingIsALimit(t *testing.T) {
	db := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := request(ctx, db, engine.Catalog{}, "SELECT sum(hash(i)) FROM range(1000000000000) t(i)")
	if e, ok := errors.AsType[*diag.Error](err); !ok || e.Kind != diag.Limit {
		t.Errorf("got %v", err)
	}
	ask(t, db, engine.Catalog{}, "SELECT 1")
}

func TestRunningOutOfMemoryIsALimit(t *testing.T) {
	for _, text := range []string{
		`{"exception_type":"Out of Memory","exception_message":"Allocation failure"}`, "Out of Memory Error: failed to allocate", "std::bad_alloc",
	} {
		if got := parseFault(text).explain(""); got.Kind != diag.Limit {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
