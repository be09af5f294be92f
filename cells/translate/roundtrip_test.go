package translate_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
)

const corpus = "../../../shared/corpus"

var exhaustive = flag.Bool("exhaustive", false, "translate all of the corpus, not a sample")

func isSampled(n int) bool { return *exhaustive || n%4 == 0 && (!testing.Short() || n%16 == 0) }

func read(t testing.TB, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func corpusFiles(t *testing.T, pattern string) []string {
	files, _ := filepath.Glob(filepath.Join(corpus, pattern))
	if len(files) == 0 && os.Getenv("CI") == "true" {
		t.Fatal("the corpus is missing")
	} else if len(files) == 0 {
		t.Skip("the corpus is missing")
	}
	return files
}

// trial sends queries through a translation, and counts what became of them.
type trial struct {
	*testing.T
	runner  *cells.Runner
	kept    int
	refused map[string]int
}

func newTrial(t *testing.T) *trial {
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return &trial{T: t, runner: cells.NewRunner(db), refused: map[string]int{}}
}

// finish fails if less than a share of the queries was translated.
func (t *trial) finish(share float64) {
	all := t.kept
	for _, count := range t.refused {
		all += count
	}
	if t.Logf("%d of %d translated; refused: %v", t.kept, all, t.refused); t.kept == 0 || float64(t.kept) < share*float64(all) {
		t.Errorf("only %d of %d were translated", t.kept, all)
	}
}

func (t *trial) refuse(source string, why *cells.Error) {
	if why.Kind != diag.Unsupported {
		t.Errorf("%s\nis refused for no named cause: %s", source, why.Message)
	}
	t.refused[why.Message]++
}

func (t *trial) run(request cells.Request) cells.Response {
	request.Page.All = true
	return t.runner.Run(t.Context(), request)
}

// viaPySpark holds the rows of a script's last query, as PySpark, to DuckDB's for the SQL. It reports whether there was a translation.
func (t *trial) viaPySpark(request cells.Request, ordered bool) bool {
	results := t.run(request).Results
	if len(results) == 0 {
		return false
	}
	want := results[len(results)-1]
	if want.Verdict != cells.Same {
		return false // the query has no one answer
	}
	program, why := cells.AsPySpark(t.Context(), request)
	if why != nil {
		t.refuse(request.Source, why)
		return false
	}
	t.kept++
	results = t.run(cells.Request{Tables: request.Tables, Language: cells.PySpark, Script: true, Source: program, Engine: cells.Native}).Results
	if got := results[len(results)-1]; got.Error != nil {
		t.Errorf("%s\n%s\nfails: %s", request.Source, program, got.Error.Message)
	} else if !slices.Equal(got.Native.Columns, want.Native.Columns) {
		t.Errorf("%s\n%s\nhas the columns %q, want %q", request.Source, program, got.Native.Columns, want.Native.Columns)
	} else if fault := difference(got.Native.Rows, want.DuckDB.Rows, ordered); fault != "" {
		t.Errorf("%s\n%s\n%s", request.Source, program, fault)
	}
	return true
}

var (
	endsInOrder = regexp.MustCompile(`ORDER BY [^()]*(\(\w+\))?\n$`)
	zone        = regexp.MustCompile(`(\d\d:\d\d:\d\d(\.\d+)?)\+00`)
)

// difference compares rows by value: 3 is 3.0, and a time in UTC is that time.
func difference(got, want *cells.Rows, ordered bool) string {
	lines := func(rows *cells.Rows) (lines [][]string) {
		for _, row := range rows.Values {
			line := make([]string, len(row))
			for i, value := range row {
				line[i] = "\x00NULL"
				if value != nil {
					line[i] = zone.ReplaceAllString(*value, "$1")
				}
			}
			lines = append(lines, line)
		}
		return lines
	}
	compare := func(a, b string) int {
		x, errX := strconv.ParseFloat(strings.Replace(a, "-nan", "nan", 1), 64)
		y, errY := strconv.ParseFloat(strings.Replace(b, "-nan", "nan", 1), 64)
		switch {
		case errX != nil || errY != nil:
			return cmp.Or(strings.Compare(fmt.Sprint(errX == nil), fmt.Sprint(errY == nil)), strings.Compare(a, b))
		case !math.IsInf(x-y, 0) && math.Abs(x-y) <= 1e-9*max(math.Abs(x), math.Abs(y), 1e-3):
			return 0
		}
		return cmp.Compare(x, y)
	}
	byRow := func(a, b []string) int { return slices.CompareFunc(a, b, compare) }
	ours, theirs := lines(got), lines(want)
	if !ordered {
		slices.SortFunc(ours, byRow)
		slices.SortFunc(theirs, byRow)
	}
	if len(ours) != len(theirs) {
		return fmt.Sprintf("gives %d rows, want %d", len(ours), len(theirs))
	}
	for i := range ours {
		if byRow(ours[i], theirs[i]) != 0 {
			return fmt.Sprintf("gives %q, want %q", ours[i], theirs[i])
		}
	}
	return ""
}

func TestOwnQueriesKeepTheirResult(t *testing.T) {
	t.Parallel()
	trial, tables := newTrial(t), read(t, "testdata/tables.sql")
	for line := range strings.Lines(read(t, "testdata/queries.txt")) {
		request := cells.Request{Source: tables + line}
		if sql, ok := strings.CutPrefix(line, "spark: "); ok {
			request = cells.Request{Dialect: cells.SparkDialect, Source: sparkTables.Replace(tables) + sql}
		}
		if cause, sql, _ := strings.Cut(line, ": "); line[0] == '!' {
			_, why := cells.AsPySpark(t.Context(), cells.Request{Source: tables + sql})
			if why == nil || why.Kind != diag.Unsupported || !strings.Contains(why.Message, cause[1:]) || why.Start < len(tables) {
				t.Errorf("%s gives %+v", line, why)
			}
		} else if line[0] != '-' && !trial.viaPySpark(request, endsInOrder.MatchString(line)) {
			t.Errorf("%s is not translated: %v", line, trial.refused)
		}
	}
	trial.finish(1)
}

var sparkTables = strings.NewReplacer("VARCHAR", "STRING", "north', '", "north', DATE '", "south', '", "south', DATE '", ", '2024", ", TIMESTAMP '2024")

func TestLessonsKeepTheirResult(t *testing.T) {
	t.Parallel()
	trial := newTrial(t)
	files, _ := filepath.Glob("../../lessons/course/*.md")
	for _, file := range files {
		lesson, err := lessons.LoadLesson(os.DirFS(filepath.Dir(file)), filepath.Base(file))
		if err != nil {
			t.Error(err)
			continue
		}
		for _, cell := range lesson.Cells() {
			if request := lesson.Request(cell); cell.Language != cells.PySpark {
				request.Above = nil
				trial.viaPySpark(request, false)
			}
		}
	}
	trial.finish(0.8)
}

func TestCorpusKeepsItsResults(t *testing.T) {
	t.Parallel()
	trial, seen := newTrial(t), 0
	for _, file := range corpusFiles(t, "sql/*.jsonl") {
		for line := range strings.Lines(read(t, file)) {
			var c struct {
				Setup              string
				Query, Tier, Error string
				Ties, Ordered      bool
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			if seen++; c.Tier == "core" && c.Error == "" && !c.Ties && isSampled(seen) {
				trial.viaPySpark(cells.Request{Source: c.Setup + ";\n" + c.Query}, c.Ordered)
			}
		}
	}
	trial.finish(0.6)
}

// Each program becomes a script in either dialect, whose queries give the rows of its actions. The script goes back too.
func TestProgramsKeepTheirResults(t *testing.T) {
	t.Parallel()
	there, back := newTrial(t), newTrial(t)
	for i, file := range corpusFiles(t, "pyspark/*.py") {
		if _, err := os.Stat(strings.TrimSuffix(file, "py") + "err"); err == nil || !isSampled(i) {
			continue
		}
		for _, dialect := range []cells.Dialect{cells.DuckDBDialect, cells.SparkDialect} {
			program := there.run(cells.Request{Language: cells.PySpark, Dialect: dialect, Script: true, Translate: true, Engine: cells.Native, Source: read(t, file)})
			for _, action := range program.Results {
				if action.Error != nil {
					t.Errorf("%s: %s", file, action.Error.Message)
				} else if why := action.Translation.Untranslated; why != nil {
					there.refuse(file, why)
				}
			}
			if program.Script == "" {
				continue
			}
			there.kept++
			script := cells.Request{Dialect: dialect, Engine: cells.Native, Source: program.Script}
			if dialect == cells.DuckDBDialect {
				script.Engine = cells.Both
			}
			there.holdScript(file, script, program.Results)
			if script.Engine = cells.Both; dialect == cells.SparkDialect {
				back.viaPySpark(script, false)
			}
		}
	}
	there.finish(0.8)
	back.finish(0.7)
}

func (t *trial) holdScript(file string, script cells.Request, actions []cells.Result) {
	queries := t.run(script).Results
	if len(queries) != len(actions) {
		t.Errorf("%s:\n%s\nhas %d results for %d actions", file, script.Source, len(queries), len(actions))
		return
	}
	for i, query := range queries {
		if query.Error != nil {
			t.Errorf("%s:\n%s\nfails: %s", file, script.Source, query.Error.Message)
			continue
		}
		got := query.Native
		if query.DuckDB != nil && query.Verdict != cells.Ties {
			got = query.DuckDB
		}
		if fault := difference(got.Rows, actions[i].Native.Rows, false); fault != "" && query.Verdict != cells.Ties {
			t.Errorf("%s:\n%s\n%s", file, script.Source, fault)
		}
	}
}
