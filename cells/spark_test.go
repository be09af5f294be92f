package cells_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// TestSparkSQL holds Spark's dialect to the answers of real Spark in testdata/spark/*.txt, which record.py writes.
// Each statement sees tables.sql. The indented lines below it are the names and types, where ? marks what
// may be NULL, and the rows as show() writes them; or else the error's class and condition. Its mark says more:
//
//	>  we answer the same, and DuckDB agrees on the translation or is known to lack something
//	?  we say that we lack the feature
func TestSparkSQL(t *testing.T) {
	files, _ := filepath.Glob("testdata/spark/*.txt")
	tables, err := os.ReadFile("testdata/spark/tables.sql")
	if len(files) == 0 || err != nil {
		t.Fatal("there are no statements in testdata/spark: ", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txt")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recorded, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			runner, session := newRunner(t).AsIfLarge(), spark.Session{Legacy: name == "ansi_off"}
			for entry := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(string(recorded)), "\n  ", "\x00"), "\n") {
				lines := strings.Split(entry, "\x00")
				source, want := lines[0][2:], lines[1:]
				if lines[0][0] == '?' {
					want = []string{"unsupported"}
				}
				got, err := sparkAnswer(t, string(tables)+source, session)
				if !slices.Equal(got, want) {
					t.Errorf("%.200s\n%s", source, differences(got, want, err))
				} else if err == nil && !session.Legacy { // a SQL cell has no settings
					above := []cells.Cell{{Dialect: cells.SparkDialect, Source: string(tables)}}
					checkTranslation(t, source, runner.Run(t.Context(), cells.Request{Above: above, Dialect: cells.SparkDialect, Source: source, Extras: cells.AllExtras}))
				}
			}
		})
	}
}

// sparkAnswer runs a script, and writes the outcome of its last statement as record.py would.
func sparkAnswer(t *testing.T, script string, session spark.Session) (lines []string, err error) {
	result := &engine.Result{}
	var statement *engine.Statement
	for _, span := range syntax.Spark.Split(script) {
		if statement, err = engine.Prepare(result.Catalog, script, span, engine.Options{Dialect: syntax.Spark, Spark: session}); err == nil {
			result, err = statement.Run(t.Context())
		}
		if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Kind == diag.Unsupported {
			return []string{"unsupported"}, err
		} else if ok && !strings.Contains(fault.Message+fault.Hint, "DuckDB") {
			return []string{"ERROR " + fault.Class + " " + cmp.Or(fault.Code, "-")}, err
		} else if err != nil {
			return []string{"a wrong kind of error"}, err
		}
	}
	line := func(cell func(i int, field spark.Field) string) {
		var texts []string
		for i, field := range statement.Schema() {
			texts = append(texts, strings.TrimRight(cell(i, field), " "))
		}
		lines = append(lines, strings.TrimRight(strings.Join(texts, " | "), " "))
	}
	line(func(_ int, f spark.Field) string {
		return f.Name + ": " + f.Type.String() + map[bool]string{true: "?"}[f.Type.Nullable]
	})
	for row := 0; result.Table != nil && row < result.Table.Len(); row++ {
		line(func(i int, f spark.Field) string { return spark.Show(result.Table.Columns[i], row, f.Type) })
	}
	return lines, nil
}

func differences(got, want []string, err error) (report string) {
	if len(got) != len(want) || err != nil {
		return fmt.Sprintf("got  %.200s %v\nwant %.200s", fmt.Sprint(got), err, fmt.Sprint(want))
	}
	for row := range want {
		ours, theirs := strings.Split(got[row], " | "), strings.Split(want[row], " | ")
		if len(ours) != len(theirs) {
			ours, theirs = got[row:row+1], want[row:row+1]
		}
		for i := range ours {
			if ours[i] != theirs[i] {
				report += fmt.Sprintf("line %d, column %d: got %s, want %s\n", row, i+1, ours[i], theirs[i])
			}
		}
	}
	return report
}

func checkTranslation(t *testing.T, source string, response cells.Response) {
	for _, result := range response.Results {
		translation := result.Translation
		if translation == nil {
			t.Errorf("%s\nhas no translation: %s", source, result.Summary)
		} else if result.Verdict != cells.Same && (result.Verdict != cells.Single || translation.Lacks == "") {
			t.Errorf("%.200s\n%s: %s\nnative: %s\nDuckDB: %s", source, result.Verdict, translation.DuckDB, sideOf(result.Native), sideOf(result.DuckDB))
		}
	}
}
