package translate_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// The golden files show how translations read. The round trips show that they are right.
func TestGolden(t *testing.T) {
	files, _ := filepath.Glob("testdata/golden/*.sql")
	if len(files) == 0 {
		t.Fatal("there are no golden files")
	}
	for _, file := range files {
		got, err := translate.Script(t.Context(), engine.Catalog{}, read(t, file), syntax.DuckDB)
		golden := strings.TrimSuffix(file, "sql") + "py"
		if err == nil && *update {
			err = os.WriteFile(golden, []byte(got), 0o600)
		}
		if err != nil {
			t.Fatal(file, err)
		}
		if got != read(t, golden) {
			t.Errorf("%s gives\n%s", file, got)
		}
	}
}

func ownQueries(t testing.TB) (queries []string) {
	for line := range strings.Lines(read(t, "testdata/queries.txt")) {
		if strings.HasPrefix(line, "SELECT") || strings.HasPrefix(line, "WITH") {
			queries = append(queries, line)
		}
	}
	return queries
}

// Without the tables a translation is right, or says in a comment what it assumes, or asks for them, or fails on a type.
func TestWithoutTables(t *testing.T) {
	t.Parallel()
	trial, above := newTrial(t), []cells.Cell{{Source: read(t, "testdata/tables.sql")}}
	mismatches := 0
	for _, sql := range ownQueries(t) {
		program, err := translate.Script(t.Context(), engine.Catalog{}, sql, syntax.DuckDB)
		if fault, ok := errors.AsType[*diag.Error](err); ok && (fault.Code == "needs-tables" || fault.Kind == diag.Unsupported) {
			trial.refused[fault.Code]++
			continue
		} else if err != nil {
			t.Errorf("%s: %v", sql, err)
			continue
		}
		trial.kept++
		want := trial.run(cells.Request{Above: above, Source: sql}).Results[0]
		got := trial.run(cells.Request{Above: above, Language: cells.PySpark, Engine: cells.Native, Source: program}).Results[0]
		if strings.Contains(program, "# The tables were not given") && !strings.Contains(program, "for the alias") {
			continue
		}
		if got.Error != nil && strings.HasPrefix(got.Error.Code, "DATATYPE_MISMATCH") {
			mismatches++ // Spark refuses what DuckDB casts unasked, such as a boolean beside a number
		} else if got.Error != nil {
			t.Errorf("%s\n%s\nfails: %s", sql, program, got.Error.Message)
		} else if fault := difference(got.Native.Rows, want.DuckDB.Rows, false); fault != "" {
			t.Errorf("%s\n%s\n%s", sql, program, fault)
		}
	}
	if trial.finish(0.7); mismatches > 1 {
		t.Errorf("Spark refuses the types of %d programs; only that of promo = 1 is known", mismatches)
	}
}

func TestLinesAreShort(t *testing.T) {
	for _, sql := range ownQueries(t) {
		program, err := translate.Script(t.Context(), engine.Catalog{}, read(t, "testdata/tables.sql")+sql, syntax.DuckDB)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(program, "\n") {
			if utf8.RuneCountInString(line) > 79 {
				t.Errorf("too long: %s", line)
			}
		}
	}
}

func TestDoublingAliasesMeetALimit(t *testing.T) {
	sql := "SELECT x AS a"
	for name := "a"; len(name) < 60; name += "a" {
		sql += ", " + name + " + " + name + " AS " + name + "a"
	}
	_, err := translate.Script(t.Context(), engine.Catalog{}, sql+" FROM t", syntax.DuckDB)
	if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Kind != diag.Limit {
		t.Errorf("got %v", err)
	}
}

// Without tables no binder has counted a call's arguments.
func TestEveryFunctionTakesAnyArguments(t *testing.T) {
	for _, name := range append(fn.Names(), "grouping") {
		for _, args := range []string{"", "*", "x", "x, 'a'", "1, x, 2"} {
			for _, over := range []string{"", " OVER (ORDER BY x RANGE INTERVAL 1 MONTH PRECEDING)"} {
				sql := "SELECT " + syntax.QuoteName(name) + "(" + args + ")" + over + " FROM t"
				_, err := translate.Query(t.Context(), engine.Catalog{}, sql, diag.Span{End: len(sql)}, syntax.DuckDB)
				if fault, ok := errors.AsType[*diag.Error](err); err != nil && (!ok || fault.Span == diag.Span{}) {
					t.Errorf("%s gives an error with no place: %v", sql, err)
				}
			}
		}
	}
}

func TestCellsCarryTheirTranslations(t *testing.T) {
	trial, above := newTrial(t), []cells.Cell{{Source: read(t, "testdata/tables.sql")}}
	request := cells.Request{Above: above, Source: "SELECT city, rank() OVER (ORDER BY staff) AS r FROM shops;\nSELECT gcd(id, 2) FROM sales"}
	if plain := trial.run(request).Results[0].Translation; plain != nil {
		t.Errorf("nothing was asked for, and there is %+v", plain)
	}
	request.Translate = true
	sql := trial.run(request).Results
	if why := sql[1].Translation.Untranslated; why == nil || why.Line != 2 || why.Column != 8 {
		t.Errorf("gcd gives %+v", why)
	}
	program := trial.run(cells.Request{Above: above, Language: cells.PySpark, Translate: true, Source: sql[0].Translation.PySpark}).Results[0]
	if program.Error != nil {
		t.Fatal(program.Error)
	}
	alone := trial.run(cells.Request{Source: program.Translation.Script}).Results[0]
	if alone.Error != nil || !slices.Equal(alone.DuckDB.Columns, []string{"city", "r"}) || difference(alone.DuckDB.Rows, sql[0].DuckDB.Rows, false) != "" {
		t.Errorf("%s\ngives %+v", program.Translation.Script, alone)
	}
}

// Without tables nothing has been bound, so the translator meets whatever parses.
func FuzzQuery(f *testing.F) {
	for _, sql := range ownQueries(f) {
		f.Add(sql, false)
		f.Add(sql, true)
	}
	f.Fuzz(func(t *testing.T, sql string, isSpark bool) {
		dialect := map[bool]syntax.Dialect{false: syntax.DuckDB, true: syntax.Spark}[isSpark]
		program, err := translate.Query(t.Context(), engine.Catalog{}, sql, diag.Span{End: len(sql)}, dialect)
		if _, ok := errors.AsType[*diag.Error](err); err != nil && !ok || strings.ContainsAny(program, "\x00\r") {
			t.Errorf("got %q and %v", program, err)
		}
	})
}
