package engine_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// corpusCase is a query from a public test suite, with DuckDB's answer.
type corpusCase struct {
	ID, Setup, Query, Tier, Error string
	Columns, Types                []string
	Rows                          [][]*string
	Ordered, Ties                 bool
}

func readCorpus(t *testing.T) (cases []corpusCase) {
	files, _ := filepath.Glob("../../shared/corpus/sql/*.jsonl")
	if len(files) == 0 {
		if os.Getenv("CI") == "true" {
			t.Fatal("the SQL corpus is not beside the checkout, in ../shared/corpus/sql")
		}
		t.Skip("the SQL corpus is not beside the checkout, in ../shared/corpus/sql")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			var c corpusCase
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// TestCorpus prints the score with -v. A case whose recorded rows are only one of
// several right answers is held to its shape here; the tests of package cells
// prove its ties against DuckDB.
func TestCorpus(t *testing.T) {
	score := map[string]int{}
	for _, c := range readCorpus(t) {
		outcome := "right"
		for _, grain := range []int{0, 1} {
			result, err := execWith(t, c.Setup+";"+c.Query, engine.Options{Grain: grain})
			fault, _ := errors.AsType[*diag.Error](err)
			problem := ""
			switch {
			case err != nil && c.Error != "":
			case fault != nil && fault.Kind == diag.Unsupported && c.Tier == "extended":
				outcome = "unsupported"
			case err != nil:
				problem = err.Error()
			case c.Error != "":
				problem = "no error, want " + c.Error
			default:
				problem = c.mismatch(result.Table)
			}
			if problem != "" {
				outcome = "wrong"
				t.Errorf("%s (%s, grain %d): %.300s\n%.600s", c.ID, c.Tier, grain, problem, c.Query)
				break
			}
		}
		score[c.Tier+" "+outcome]++
	}
	for _, tier := range []string{"core", "extended"} {
		t.Logf("%s: %d right, %d unsupported, %d wrong", tier, score[tier+" right"], score[tier+" unsupported"], score[tier+" wrong"])
	}
}

func execWith(t testing.TB, script string, options engine.Options) (*engine.Result, error) {
	result := &engine.Result{}
	for _, span := range syntax.Split(script) {
		statement, err := engine.Prepare(result.Catalog, script, span, options)
		if err != nil {
			return nil, err
		}
		if result, err = statement.Run(t.Context()); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (c corpusCase) mismatch(got *table.Table) string {
	var types []string
	for _, column := range got.Columns {
		types = append(types, column.Type().String())
	}
	if !slices.Equal(types, c.Types) || !slices.Equal(got.Names, c.Columns) {
		return fmt.Sprintf("columns %q %v, want %q %v", got.Names, types, c.Columns, c.Types)
	}
	if c.Ties && got.Len() == len(c.Rows) {
		return ""
	}
	if got.Len() != len(c.Rows) {
		return fmt.Sprintf("%d rows, want %d", got.Len(), len(c.Rows))
	}
	unmatched := slices.Clone(c.Rows)
	for row := range got.Len() {
		i := slices.IndexFunc(unmatched, func(want []*string) bool { return rowMatches(got, row, want) })
		if i < 0 || c.Ordered && i > 0 {
			want, _ := json.Marshal(unmatched[0])
			return fmt.Sprintf("row %d is %s, want a row such as %s", row+1, rowText(got, row), want)
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return ""
}

func rowText(t *table.Table, row int) string {
	values := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		values[i] = column.String(row)
	}
	return strings.Join(values, "|")
}

func rowMatches(got *table.Table, row int, want []*string) bool {
	for i, column := range got.Columns {
		if (want[i] == nil) != column.IsNull(row) {
			return false
		}
		if want[i] == nil || column.String(row) == *want[i] {
			continue
		}
		expected, err := strconv.ParseFloat(*want[i], 64)
		if err != nil || !column.Type().IsFloat() || !(math.Abs(column.Floats()[row]-expected) <= 1e-9*math.Abs(expected)) {
			return false
		}
	}
	return true
}
