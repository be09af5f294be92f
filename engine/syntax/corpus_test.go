package syntax

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/diag"
)

type corpusCase struct {
	ID, Setup, Query, Tier, Error string
	Columns                       []string
}

func loadCorpus(t *testing.T) []corpusCase {
	t.Helper()
	files, err := filepath.Glob("../../../shared/corpus/sql/*.jsonl")
	if err != nil || len(files) == 0 {
		if os.Getenv("CI") == "true" {
			t.Fatal("the corpus is not at ../shared/corpus/sql")
		}
		t.Skip("the corpus is not at ../shared/corpus/sql")
	}
	var cases []corpusCase
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			var c corpusCase
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// namedWindowError matches what DuckDB's parser reports and our binder does.
var namedWindowError = regexp.MustCompile(`window "`)

// blob matches a BLOB literal, which a few core cases use only as a value of the wrong type.
var blob = regexp.MustCompile(`(?i)\bx'`)

func TestCorpus(t *testing.T) {
	names := 0
	for _, c := range loadCorpus(t) {
		source := c.Setup + ";\n" + c.Query
		var last Statement
		var err error
		for _, span := range Split(source) {
			if last, err = Parse(source, span); err != nil {
				break
			}
			checkSpans(t, source, last)
		}
		rejected := strings.HasPrefix(c.Error, "Parser Error") && !namedWindowError.MatchString(c.Error)
		switch kind := kindOf(err); {
		case rejected:
			if kind != diag.Invalid {
				t.Errorf("%s: DuckDB says %q, and we say %v", c.ID, c.Error, err)
			}
		case kind == diag.Unsupported && (c.Tier != "core" || c.Error != "" && blob.MatchString(c.Query)):
		case err != nil:
			t.Errorf("%s: %v\n%s", c.ID, err, c.Query)
		case c.Error == "":
			for i, name := range columnNames(last) {
				if names++; name != c.Columns[i] {
					t.Errorf("%s: column %d is named\n%s, want\n%s", c.ID, i+1, name, c.Columns[i])
				}
			}
		}
	}
	t.Logf("%d column names compared", names)
}
