package cells_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// TestSQL holds the native engine to DuckDB on testdata/sql/*.txt. Each line is a cell that
// sees tables.sql and the lines above it. The engines must agree on it, unless it starts with a mark:
//
//	!  both refuse it
//	?  DuckDB runs it, and the native engine says that it lacks the feature
func TestSQL(t *testing.T) {
	files, _ := filepath.Glob("testdata/sql/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no statements in testdata/sql")
	}
	read := func(t *testing.T, file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	tables := cells.Cell{Source: read(t, "testdata/sql/tables.sql")}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			t.Parallel()
			runner, large, above := newRunner(t), newRunner(t).AsIfLarge(), []cells.Cell{tables}
			for i, line := range strings.Split(read(t, file), "\n") {
				if line == "" || strings.HasPrefix(line, "--") {
					continue
				}
				source := strings.TrimLeft(line, "!? ")
				ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second) // some recursions end only by their LIMIT
				response := runner.Run(ctx, cells.Request{Above: above, Source: source})
				if problem := unmet(line[0], large.Run(ctx, cells.Request{Above: above, Source: source})); problem != "" {
					t.Errorf("%s:%d, as if large: %s\n%s", file, i+1, line, problem)
				}
				cancel()
				if problem := unmet(line[0], response); problem != "" {
					t.Errorf("%s:%d: %s\n%s", file, i+1, line, problem)
				}
				if response.Changes != nil {
					above = append(above, cells.Cell{Source: source})
				}
			}
		})
	}
}

// unmet says how a response falls short of its line's mark.
func unmet(mark byte, response cells.Response) string {
	alone := slices.ContainsFunc(response.Changes, func(change string) bool { return strings.HasPrefix(change, "Only DuckDB") })
	if len(response.Results) == 0 {
		if mark == '!' || alone != (mark == '?') {
			return fmt.Sprint("no result, and the changes ", response.Changes)
		}
		return ""
	}
	for _, result := range response.Results {
		ours, theirs := result.Native, result.DuckDB
		var met bool
		switch {
		case ours == nil || theirs == nil:
		case mark == '!':
			met = result.Verdict == cells.Rejected && ours.Error != nil && theirs.Error != nil && ours.Error.Code != "internal"
		case mark == '?':
			met = theirs.Error == nil && ours.Error != nil && ours.Error.Kind == diag.Unsupported
		default:
			met = !alone && result.Verdict == cells.Same && slices.Equal(ours.Columns, theirs.Columns)
		}
		if !met {
			return fmt.Sprintf("%s\nnative: %.300s\nDuckDB: %.300s", result.Verdict, sideOf(ours), sideOf(theirs))
		}
	}
	return ""
}

func sideOf(output *cells.Output) string {
	switch {
	case output != nil && output.Error != nil:
		return fmt.Sprint(output.Error.Kind, ": ", output.Error.Message)
	case output != nil && output.Rows != nil:
		return fmt.Sprint(output.Columns, output.Types, " ", values(output))
	}
	return "no rows"
}
