package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// exception is an example, or one command of it, that TestTheManualsExamplesRun leaves out.
type exception struct{ page, start, reason string }

func exceptions() []exception {
	return []exception{
		{"README.md", "go test ./...", "it runs this test"},
		{"docs/class.md", "server {", "it needs nginx and a certificate"},
		{"docs/class.md", "time=", "it is a sample of the log"},
		{"docs/command.md", "notebook [serve]", "TestTheManualAndHelpNameTheSameFlags reads it"},
		{"docs/duckdb-defects.md", "SELECT ", "cells/crosscheck runs these, which DuckDB gets wrong"},
		{"docs/install.md", "go run ./cmd/notebook/release", "TestTheReleaseServesTheCourseElsewhere runs it"},
		{"docs/install.md", "tar -xzf ", "TestTheReleaseServesTheCourseElsewhere unpacks and starts it"},
		{"docs/install.md", "go install ", "it needs the git host; cmd/notebook/release tests the module's files"},
		{"docs/performance.md", "go run ./cmd/notebook/", "a benchmark takes minutes"},
		{"docs/python.md", "python3.12 ", "it needs CPython, and rewrites the recorded answers"},
	}
}

// leavesThisMachine holds for an example that needs a Spark cluster, or calls any server but the usual one on loopback.
func leavesThisMachine(page, text string) bool {
	return page == "docs/spark.md" || page == "docs/cluster.md" || strings.Contains(text, "--spark") ||
		strings.Contains(text, "curl ") && !regexp.MustCompile(usualServer).MatchString(text)
}

const usualServer = `(http://)?(127\.0\.0\.1|localhost):8080`

// reader has what the examples take for granted: their files, and a server of the documented course.
type reader struct {
	files        map[string]string
	server, data string
	excused      map[exception]bool
}

func newReader(t *testing.T) *reader {
	t.Helper()
	for _, tool := range []string{"bash", "curl", "jq", "sqlite3"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			t.Skipf("the examples need %s", tool)
		}
	}
	const sales = "product,sales\nChair,300\nTable,300\n"
	r := &reader{data: t.TempDir(), excused: map[exception]bool{}, files: map[string]string{
		"sales.csv": sales + "Desk,450\nLamp,700\n", "data.csv": sales, "book.xlsx": workbookOf(t, "Budget", "2024"),
		"df.csv": "id,g,x\n1,a,2\n2,a,3\n", "books.csv": "genre,title,year,sold\nverse,Odes,1819,3\n,Elegies,1923,5\n",
		"data/sales.csv": "shop,day,takings\nA,2024-01-01,5\nA,2024-01-02,7\nA,2024-01-09,4\nB,2024-01-05,\nB,2024-01-06,9\n",
		"doubt.csv":      "day\n01/02/2024\n",
		"query.sql":      "SELECT i, sum(i) OVER (ORDER BY i) AS total FROM range(5) t(i) ORDER BY i",
		"job.py":         "from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()\nnumbers = spark.range(3)\nnumbers.show()\n",
		"ranks.md":       "# Ranks\n\n```sql\nSELECT rank() OVER () AS place\n```\n",

		"lessons/course/data/products.csv": string(contentOf(t, "../lessons/course/data/products.csv")),
	}}
	course := documentedCourse(t)
	for name, text := range course {
		r.files["my-course/"+name] = text
	}
	r.server = startServer(t, "--lessons", folderOf(t, course), "--data-dir", r.data).URL
	if got, err := postJSON(t.Context(), r.server+"/notebooks", map[string]string{"title": "Monthly sales"}); !strings.Contains(got, `"url"`) {
		t.Fatal(got, err)
	}
	return r
}

func workbookOf(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for _, sheet := range sheets {
		_, err := book.NewSheet(sheet)
		if err = errors.Join(err, book.SetSheetCol(sheet, "A1", &[]any{"amount", 1, 2})); err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func (r *reader) skips(page, text string) bool {
	for _, e := range exceptions() {
		if e.page == page && strings.HasPrefix(text, e.start) {
			r.excused[e] = true
			return true
		}
	}
	return leavesThisMachine(page, text)
}

// folder makes a fresh folder of the reader's files, and of more.
func (r *reader) folder(t *testing.T, more map[string]string) string {
	t.Helper()
	files := maps.Clone(r.files)
	maps.Copy(files, more)
	return folderOf(t, files)
}

// bash requires a script to succeed, and gives all that it printed. Its curl can reach only the reader's server.
func (r *reader) bash(t *testing.T, dir, script string) string {
	t.Helper()
	const tools = `notebook() { "$PROGRAM" "$@"; }
		curl() { command curl -q --fail-with-body --noproxy '*' --connect-to "::$SERVER" "$@"; }
		`
	script = regexp.MustCompile(usualServer).ReplaceAllString(script, r.server)
	command := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", tools+script)
	command.Dir = dir
	command.Env = append(command.Environ(), "PROGRAM="+program, "SERVER="+strings.TrimPrefix(r.server, "http://"), "DATA="+r.data, "NOTEBOOK_DATA_DIR="+r.data)
	output, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(output), `"verdict":"rejected"`) || strings.Contains(string(output), `"unanswered"`) {
		t.Errorf("%s\ngave %v: %.1000s", script, err, output)
	}
	return string(output)
}

// runShell runs a script's commands. One that serves is started on loopback, whatever it asks for.
func (r *reader) runShell(t *testing.T, e example) {
	dir := r.folder(t, nil)
	var script strings.Builder
	for _, command := range matchesOf(`(?m)^(\S.*\n(?:[ \t].*\n)*)`, e.text) { // an indented line continues a command
		if r.skips(e.page, command) {
			continue
		}
		command = strings.Replace(command, "go run ./cmd/notebook ", "notebook ", 1)
		uncommented, _, _ := strings.Cut(command, " #")
		words := strings.Fields(uncommented)
		switch {
		case strings.HasPrefix(command, "go test "):
			checkTestsExist(t, words)
		case regexp.MustCompile(`^notebook( serve)?(\s*$| +--)`).MatchString(uncommented) && !slices.Contains(words, "--version") && !slices.Contains(words, "--help"):
			flags := slices.DeleteFunc(words[1:], func(word string) bool { return word == "serve" })
			if i := slices.Index(flags, "my-course"); i >= 0 {
				flags[i] = filepath.Join(dir, flags[i])
			}
			startServer(t, append(flags, "--addr", "127.0.0.1:0")...)
		case slices.Equal(words, []string{"notebook", "check"}): // the whole course takes a while, and is a step of .ci/run
		case words[0] == "go":
			t.Errorf("%q is neither run nor among the exceptions", command)
		default:
			script.WriteString(command)
		}
	}
	r.bash(t, dir, script.String())
}

// checkTestsExist stands in for running a "go test" command, which may fuzz or measure for hours.
func checkTestsExist(t *testing.T, words []string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("..", words[2], "*_test.go"))
	var source []byte
	for _, file := range files {
		source = append(source, contentOf(t, file)...)
	}
	if len(files) == 0 {
		t.Errorf("%v: the package has no tests", words)
	}
	for flag, kind := range map[string]string{"-run": "Test", "-bench": "Benchmark", "-fuzz": "Fuzz"} {
		i := slices.Index(words, flag)
		if i < 0 || words[i+1] == "'^$'" {
			continue
		}
		if !slices.ContainsFunc(matchesOf(`(?m)^func (`+kind+`\w+)\(`, string(source)), regexp.MustCompile(strings.Trim(words[i+1], "'")).MatchString) {
			t.Errorf("%v: %s matches nothing", words, flag)
		}
	}
}

// runText requires the program to print what an example shows: after its "$ " command, or else for a file in doubt.
func (r *reader) runText(t *testing.T, e example) {
	command, shown := "! notebook run query.sql --table t=doubt.csv", e.text
	if parts := regexp.MustCompile(`(?s)^\$ ([^\n]*\n(?:    [^\n]*\n)*)(.*)`).FindStringSubmatch(e.text); parts != nil {
		command, shown = parts[1], parts[2]
	}
	more := map[string]string{}
	if strings.Contains(command, "--table products=") {
		more["query.sql"] = "SELECT product, sum(sales) OVER (PARTITION BY category ORDER BY sales) AS total FROM products ORDER BY category, sales, product"
	}
	settled := func(text string) string {
		return strings.Join(strings.Fields(regexp.MustCompile(`[\d.]+ ms`).ReplaceAllString(text, "ms")), " ")
	}
	if got := r.bash(t, r.folder(t, more), command); !strings.Contains(settled(got), settled(shown)) {
		t.Errorf("%s\nprints\n%s\nand not\n%s", command, got, shown)
	}
}

// runJSON requires each key of an example to be one that the program prints.
func (r *reader) runJSON(t *testing.T, e example) {
	if !json.Valid([]byte(e.text)) {
		t.Error("it is not JSON")
	}
	dir := r.folder(t, map[string]string{"my-course/ranks.md": "# Ranks\n\n```sql id=bad\nSELECT nothing\n```\n"})
	printed := r.bash(t, dir, `curl -s -d '{"source": "SELECT 1"}' localhost:8080/api/run; ! notebook check my-course --format json`)
	for _, key := range matchesOf(`("\w+":)`, e.text) {
		if !strings.Contains(printed, key) {
			t.Errorf("the program prints no %s", key)
		}
	}
}

const (
	exampleTables  = " --table df=df.csv --table books=books.csv --table sales=data/sales.csv"
	examplePrelude = "from pyspark.sql import SparkSession, Window, functions as F\nspark = SparkSession.builder.getOrCreate()\n"
)

func (r *reader) runSQL(t *testing.T, e example) {
	r.bash(t, r.folder(t, map[string]string{"query.sql": e.text}), "notebook run query.sql"+exampleTables)
}

func (r *reader) runPython(t *testing.T, e example) {
	r.bash(t, r.folder(t, map[string]string{"job.py": examplePrelude + e.text}), "notebook run job.py"+exampleTables)
}

// runMarkdown checks a piece of a lesson as a course. A piece of a notebook must survive an export.
func (r *reader) runMarkdown(t *testing.T, e example) {
	dir := r.folder(t, map[string]string{"README.md": "## Part\n\n1. [Piece](piece.md)\n", "piece.md": "# Piece\n\n" + e.text})
	if comment, file, _ := strings.Cut(e.text, "\n"); !strings.HasPrefix(comment, "<!-- table") {
		r.bash(t, dir, "notebook check .")
	} else if got := r.bash(t, dir, "notebook export piece.md --to md"); !strings.Contains(got, file) {
		t.Errorf("the export is\n%s", got)
	}
}

func TestTheManualsExamplesRun(t *testing.T) {
	r := newReader(t)
	runners := map[string]func(*testing.T, example){
		"sh": r.runShell, "text": r.runText, "json": r.runJSON, "sql": r.runSQL, "python": r.runPython, "markdown": r.runMarkdown,
	}
	courseFiles := slices.Collect(maps.Values(documentedCourse(t))) // TestTheDocumentedCoursePassesItsCheck runs them
	for _, page := range manualPages(t) {
		for _, e := range readManualPage(t, page).examples {
			if slices.Contains(courseFiles, e.text) || e.language != "sh" && r.skips(page, e.text) {
				continue
			}
			t.Run(fmt.Sprintf("%s:%d", page, e.line), func(t *testing.T) {
				run, ok := runners[e.language]
				if !ok {
					t.Fatalf("nothing runs an example in %q, and it is not among the exceptions", e.language)
				}
				run(t, e)
			})
		}
	}
	for _, e := range exceptions() {
		if !r.excused[e] {
			t.Errorf("no example in %s starts with %q any more", e.page, e.start)
		}
	}
}

func TestTheExamplesOfHelpRun(t *testing.T) {
	r := newReader(t)
	for command, help := range helpTexts(t) {
		t.Run("notebook "+command, func(t *testing.T) {
			_, examples, _ := strings.Cut(help, "Examples:\n\n")
			examples, _, _ = strings.Cut(examples, "\n\n")
			commands := matchesOf(`(?m)^ +(\S+(?: \S+)*)`, examples) // two spaces end a command
			if len(commands) == 0 {
				t.Fatal("it has no examples")
			}
			r.runShell(t, example{page: "--help", text: strings.Join(commands, "\n") + "\n"})
		})
	}
}

func TestTheDocumentedTranslationsAreTrue(t *testing.T) {
	r := newReader(t)
	pair := readManualPage(t, "docs/translation.md").examples[1:]
	if got := r.bash(t, r.folder(t, map[string]string{"query.sql": pair[0].text}), "notebook translate query.sql"+exampleTables); !strings.Contains(got, pair[1].text) {
		t.Errorf("docs/translation.md does not show\n%s", got)
	}
	pair = readManualPage(t, "docs/pyspark.md").examples
	dir := r.folder(t, map[string]string{"job.py": examplePrelude + pair[0].text})
	if got := r.bash(t, dir, "notebook run job.py --format json"+exampleTables+" | jq -r '.results[0].translation.spark'"); got != pair[1].text {
		t.Errorf("docs/pyspark.md does not show\n%s", got)
	}
}
