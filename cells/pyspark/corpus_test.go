package pyspark_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// native is a Host that runs each query on the engine, and keeps it.
func native(ctx context.Context, queries *[]pyspark.Query) pyspark.Host {
	return func(q pyspark.Query) (*table.Table, error) {
		*queries = append(*queries, q)
		statement, err := engine.Prepare(q.Catalog, q.SQL, diag.Span{End: len(q.SQL)}, engine.Options{Dialect: syntax.Spark, Spark: q.Session})
		if err != nil {
			return nil, err
		}
		result, err := statement.Run(ctx)
		if err != nil {
			return nil, err
		}
		return result.Table, nil
	}
}

func runScript(ctx context.Context, source string) (printed string, queries []pyspark.Query, err error) {
	var stdout strings.Builder
	session := pyspark.New(ctx, native(ctx, &queries))
	defer session.Close()
	_, err = session.Run(pyspark.Cell{Source: source, Stdout: &stdout})
	return stdout.String(), queries, err
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		t.Fatal(err)
	}
	return string(data)
}

// differences lists the lines that differ, as far as the two texts keep in step.
func differences(got, want string) string {
	var report strings.Builder
	gots, wants := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gots), len(wants)) {
		if gots[i] != wants[i] && report.Len() < 6000 {
			fmt.Fprintf(&report, "line %d\n got: %s\nwant: %s\n", i+1, gots[i], wants[i])
		}
	}
	return fmt.Sprintf("%s%d lines, want %d", &report, len(gots), len(wants))
}

// TestRefused has programs that Spark runs. Each must print what Spark did, until it stops at a feature that it names.
func TestRefused(t *testing.T) {
	paths, err := filepath.Glob("testdata/refused/*.py")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs", err)
	}
	for _, path := range paths {
		printed, _, err := runScript(t.Context(), read(t, path))
		if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Kind != diag.Unsupported {
			t.Errorf("%s: got %v, want a refusal", path, err)
		}
		if want := read(t, strings.TrimSuffix(path, ".py")+".out"); !strings.HasPrefix(want, printed) {
			t.Errorf("%s: %s", path, differences(printed, want))
		}
	}
}

// TestRecorded holds each program to what real Spark printed, and to the class and condition of its error.
func TestRecorded(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.py")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs", err)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".py")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			source := read(t, path)
			printed, queries, err := runScript(t.Context(), source)
			want := strings.Fields(read(t, stem+".err"))
			fault, failed := errors.AsType[*diag.Error](err)
			switch {
			case err != nil && (!failed || len(want) == 0):
				if len(queries) > 0 {
					t.Log(queries[len(queries)-1].SQL)
				}
				t.Fatal(err)
			case len(want) > 0 && !failed:
				t.Fatalf("no error, want %s %s", want[0], want[1])
			case failed && (fault.Class != want[0] || cmp.Or(fault.Code, "-") != want[1] || fault.Hint == "" || fault.Span.Text(source) == ""):
				t.Fatalf("got %#v, want %s %s with a hint and a place", fault, want[0], want[1])
			}
			if want := read(t, stem+".out"); printed != want {
				t.Error(differences(printed, want))
			}
		})
	}
}
