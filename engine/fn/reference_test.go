package fn_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/fn"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const referenceIntro = `# Functions and operators

Every function and operator of the native engine. Names, result types and values follow DuckDB 2.0.
A scalar function gives NULL for a NULL argument unless its entry says otherwise.

- A function, option or type that only DuckDB has is refused as unsupported.
- The time zone is always UTC, and ` + "`now()`" + ` is fixed for the whole query.
- Logarithms, powers and trigonometry can differ from DuckDB's in the last digits.
- A text is at most 1 GB, a list at most 268,435,456 items, and a struct at most 10,000 fields.

This page is generated from the definitions in ` + "`engine/fn` by `go test ./engine/fn -run Current -update`.\n" +
	"`go test ./cells/internal/parity` holds every example, and a sample of edge cases, to DuckDB; `-exhaustive` tries all the cases.\n"

func TestReferenceIsCurrent(t *testing.T) {
	var groups []string
	rows := map[string]string{}
	for _, f := range fn.All() {
		if rows[f.Group] == "" {
			groups = append(groups, f.Group)
		}
		doc := strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`).Replace(f.Doc)
		if len(f.Aliases) > 0 {
			doc += " Also `" + strings.Join(f.Aliases, "`, `") + "`."
		}
		cells := []string{"`" + f.Usage + "`", doc, "`" + strings.Join(strings.Fields(f.Example), " ") + "`"}
		for _, cell := range cells {
			rows[f.Group] += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
		}
		rows[f.Group] += "|\n"
	}
	page := referenceIntro
	for _, group := range groups {
		page += "\n## " + group + "\n\n| Usage | Meaning | Example |\n|---|---|---|\n" + rows[group]
	}
	const path = "../../docs/functions.md"
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != page {
		t.Error("docs/functions.md is stale; run go test ./engine/fn -run Current -update")
	}
}

func TestLacks(t *testing.T) {
	for name, want := range map[string]bool{"Read_CSV": true, "current_time": true, "lower": false, "lowre": false, "": false} {
		if fn.Lacks(name) != want {
			t.Errorf("Lacks(%q) is not %v", name, want)
		}
	}
}

func TestDefinitionsAreComplete(t *testing.T) {
	for _, f := range fn.All() {
		if f.Group == "" || f.Usage == "" || f.Doc == "" || f.Example == "" {
			t.Errorf("%s lacks some of its documentation", f.Name)
		}
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			if found, _ := fn.Lookup(strings.ToUpper(name)); found != f {
				t.Errorf("%s is defined twice", name)
			}
		}
	}
}
