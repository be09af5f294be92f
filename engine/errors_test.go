package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

var rewriteErrors = flag.Bool("rewrite-errors", false, "rewrite testdata/errors.txt, whose diff must then be read")

// staff is a small table with ties and NULLs.
func staff(t testing.TB) engine.Catalog {
	result, err := engine.Exec(t.Context(), engine.Catalog{}, `
		CREATE TABLE emp (id INTEGER, name VARCHAR, dept VARCHAR, pay DECIMAL(8,2), hired DATE);
		INSERT INTO emp VALUES (1, 'Ada', 'Sales', 50, '2020-01-31'), (2, 'Bo', 'Sales', 50, '2021-06-01'),
			(3, 'Cy', 'Ops', 70.5, NULL), (4, 'Di', NULL, NULL, '2021-06-01')`)
	if err != nil {
		t.Fatal(err)
	}
	return result.Catalog
}

// TestErrors reads paragraphs of a statement on one line and then its error. One that starts with # is a comment.
func TestErrors(t *testing.T) {
	const path = "testdata/errors.txt"
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	catalog, paragraphs := staff(t), strings.Split(strings.TrimSpace(string(content)), "\n\n")
	for i, want := range paragraphs {
		if want[0] == '#' {
			continue
		}
		sql, _, _ := strings.Cut(want, "\n")
		_, err := engine.Exec(t.Context(), catalog, sql)
		fault, ok := errors.AsType[*diag.Error](err)
		if !ok {
			t.Errorf("%s\ngave %v", sql, err)
			continue
		}
		if fault.Span == (diag.Span{}) || fault.Kind == diag.Invalid && fault.Hint == "" {
			t.Errorf("%s\nlacks a place or a way out: %v", sql, fault)
		}
		caret := strings.Repeat(" ", utf8.RuneCountInString(sql[:fault.Span.Start])) + strings.Repeat("^", utf8.RuneCountInString(fault.Span.Text(sql)))
		paragraphs[i] = strings.TrimSpace(fmt.Sprintf("%s\n%s\n%s: %s\n%s", sql, caret, fault.Kind, fault.Message, fault.Hint))
		if paragraphs[i] != want && !*rewriteErrors {
			t.Errorf("got\n%s\nwant\n%s", paragraphs[i], want)
		}
	}
	if *rewriteErrors {
		if err := os.WriteFile(path, []byte(strings.Join(paragraphs, "\n\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
