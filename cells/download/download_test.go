package download_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/windownotebook/window-notebook/cells/download"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/table"
)

func resultOf(t testing.TB, query string) *table.Table {
	t.Helper()
	result, err := engine.Exec(t.Context(), engine.Catalog{}, query)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return result.Table
}

func TestCSVIsSafeInASpreadsheet(t *testing.T) {
	for value, want := range map[string]string{
		"-5": "-5", "-1.50": "-1.50", "-1e300": "-1e+300", "'-5'": "-5", "'+1.5e3'": "+1.5e3", "'-1,5'": `"-1,5"`, "'a-b=c'": "a-b=c",
		"'=1+1'": "'=1+1", "'-1+1'": "'-1+1", "'+cmd|x'": "'+cmd|x", "'@SUM(A1)'": "'@SUM(A1)", "' =1'": "' =1", "chr(9) || 'x'": "\"'\tx\"",
		"chr(10) || '=1'": "\"'\n=1\"", "'-1' || chr(10)": "\"'-1\n\"", `'=A("x")'`: `"'=A(""x"")"`, "'a;=1'": `"a;=1"`,
		"NULL": "", "''": `""`, "' a'": `" a"`, "[1, -2]": `"[1, -2]"`, "DATE '2024-01-02'": "2024-01-02",
	} {
		want = "'=name,n\r\n" + want + ",1\r\n"
		if got := download.CSV(resultOf(t, "SELECT "+value+` AS "=name", 1 AS n`)); string(got) != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
	if got, want := download.CSV(resultOf(t, "SELECT '＝1' AS я")), "\uFEFFя\r\n'＝1\r\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// asText has DuckDB list a query's names, types and rows in one string.
func asText(t *testing.T, db *sql.DB, query string) (text string) {
	t.Helper()
	err := db.QueryRowContext(t.Context(), `SELECT (SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE `+query+`))
		|| (SELECT coalesce(string_agg(CAST(whole AS VARCHAR), '') , '') FROM (`+query+`) whole)`).Scan(&text)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return text
}

func TestDuckDBReadsParquetBack(t *testing.T) {
	db, err := sql.Open("duckdb", "?threads=1&autoinstall_known_extensions=false")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const same, rows = "", " FROM (VALUES (1), (NULL), (-7), (100)) t(x)"
	for query, want := range map[string]string{
		"SELECT x::TINYINT z, x::SMALLINT y, x, x::BIGINT w, x > 0 b, x::FLOAT / 3::FLOAT f, x / 3 d, 'я' || x s" + rows:           same,
		"SELECT abs(x)::UTINYINT a, abs(x)::USMALLINT b, 4294967295::UINTEGER c, 18446744073709551615::UBIGINT d, '' e" + rows:     same,
		"SELECT x::DECIMAL(9,2) a, x::DECIMAL(18,4) b, x::DECIMAL(38,30) c, x::DECIMAL(20,1) d, 'nan'::DOUBLE e" + rows:            same,
		"SELECT DATE '1969-12-31' + x a, TIME '01:02:03.5' b, TIMESTAMP '1500-01-02 03:04:05.678901' c, 'infinity'::DATE d" + rows: same,
		"SELECT CASE WHEN x > 0 THEN [x, NULL] WHEN x < 0 THEN [] END a, [[x], [], NULL, [1, 2]] b" + rows:                         same,
		"SELECT CASE WHEN x > 0 THEN {'z': x, 'a': [{'k': x}, NULL]} END s, x" + rows:                                              same,
		`SELECT 1 "a b.c", 2 "1", 3 "я,""", 4 "list"`:                                                                              same,
		"SELECT 1 a, 'x' b WHERE false":          same,
		"SELECT range::INT i FROM range(530000)": same, // more than one row group
		"SELECT range i, CASE WHEN range % 3 > 0 THEN [range, 1] END l, 'v' || range s FROM range(10000)":                                same,
		"SELECT 1 a, 2 A, 3 a_1, NULL n, INTERVAL (-1) MONTH i, 5::HUGEINT h, 170141183460469231731687303715884105727::HUGEINT greatest": "SELECT 1 a, 2 A_1, 3 a_1_1, NULL::INT n, '-1 month' i, 5::DECIMAL(38,0) h, '170141183460469231731687303715884105727' greatest",
	} {
		content, err := download.Parquet(resultOf(t, query))
		file := filepath.Join(t.TempDir(), "result.parquet")
		if err != nil || os.WriteFile(file, content, 0o600) != nil {
			t.Fatalf("%s: %v", query, err)
		}
		if want == same {
			want = query
		}
		if got, want := asText(t, db, "FROM read_parquet('"+file+"')"), asText(t, db, want); got != want {
			t.Errorf("%s\n got %.500s\nwant %.500s", query, got, want)
		}
	}
}

func BenchmarkAMillionRows(b *testing.B) {
	rows := resultOf(b, "SELECT range i, (range % 977)::DECIMAL(18,2) d, DATE '2024-01-01' + (range % 365)::INT AS day, 'name ' || range % 1000 s FROM range(1000000)")
	b.Run("CSV", func(b *testing.B) {
		for b.Loop() {
			download.CSV(rows)
		}
	})
	b.Run("Parquet", func(b *testing.B) {
		for b.Loop() {
			if _, err := download.Parquet(rows); err != nil {
				b.Fatal(err)
			}
		}
	})
}
