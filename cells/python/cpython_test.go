package python_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
)

// outcome is a case that testdata/record.py recorded. A syntax error has no column.
type outcome struct {
	Source, Out, Error string
	Line, Column       int
}

func recorded(t testing.TB) (prelude string, cases []outcome) {
	text, err := os.ReadFile("testdata/prelude.py")
	data, dataErr := os.ReadFile("testdata/recorded.jsonl")
	if err := errors.Join(err, dataErr); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c outcome
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return string(text), cases
}

func newInterp(config python.Config) *python.Interp {
	config.Modules = append(config.Modules, stdlib.Modules())
	return python.New(config)
}

// runCells runs sources in turn, and gives what they printed with the last one's value.
func runCells(ctx context.Context, config python.Config, sources ...string) (string, error) {
	var out strings.Builder
	config.Stdout = &out
	in := newInterp(config)
	var last python.Value
	var err error
	for _, source := range sources {
		if last, err = in.Run(ctx, "cell", source); err != nil {
			return out.String(), err
		}
	}
	if last != nil {
		err = in.Do(ctx, func() { in.Print(in.Repr(last) + "\n") })
	}
	return out.String(), err
}

func TestMatchesCPython(t *testing.T) {
	prelude, cases := recorded(t)
	if len(cases) < 3000 {
		t.Fatalf("only %d cases are recorded", len(cases))
	}
	for _, want := range cases {
		out, err := runCells(t.Context(), python.Config{}, prelude, want.Source)
		got := outcome{Source: want.Source, Out: out}
		var failure *python.Error
		if errors.As(err, &failure) {
			got.Error = failure.Error()
			if got.Line, got.Column = failure.Place.Position(); failure.Exception == nil {
				got.Column = 0
			}
		}
		if got != want {
			t.Errorf("%s\n got %q %s %d:%d\nwant %q %s %d:%d", want.Source, got.Out, got.Error, got.Line, got.Column, want.Out, want.Error, want.Line, want.Column)
		}
	}
}

// FuzzRun parses and runs any text: it may fail, but only with a placed *python.Error.
func FuzzRun(f *testing.F) {
	prelude, cases := recorded(f)
	for _, c := range cases[:200] {
		f.Add(c.Source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := runCells(t.Context(), python.Config{Steps: 50_000}, prelude, source)
		var failure *python.Error
		if err == nil {
			return
		} else if !errors.As(err, &failure) {
			t.Fatalf("%T is not a *python.Error", err)
		}
		if at := failure.Place; at.Span.Start > at.Span.End || at.Span.End > len(at.Source.Text) {
			t.Errorf("%v lies at %v, outside its source", err, at.Span)
		}
	})
}
