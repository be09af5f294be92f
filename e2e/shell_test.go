package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	productsCSV = "category,product,sales\nElectronics,Phone,1000\nElectronics,Laptop,1500\nElectronics,Tablet,800\n" +
		"Furniture,Chair,300\nFurniture,Table,300\nFurniture,Desk,600\n"
	threeRanks = `SELECT product, rank() OVER w AS r, dense_rank() OVER w AS d, row_number() OVER w AS n,
		sum(sales) OVER w AS total, avg(sales) OVER w AS mean
		FROM products WINDOW w AS (PARTITION BY category ORDER BY sales)`
	endlessSQL = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t"
)

// jsonResult spells out the keys that scripts rely on, so that renaming one in the program fails a test.
type jsonResult struct {
	Verdict string      `json:"verdict"`
	Native  *jsonOutput `json:"native"`
	DuckDB  *jsonOutput `json:"duckdb"`
}

type jsonOutput struct {
	Columns  []string `json:"columns"`
	Types    []string `json:"types"`
	Rows     [][]any  `json:"rows"`
	RowCount int      `json:"row_count"`
	Error    *struct {
		Kind    string `json:"kind"`
		Message string `json:"message"`
		Line    int    `json:"line"`
		Column  int    `json:"column"`
	} `json:"error"`
}

func decodeResults(t *testing.T, text string) []jsonResult {
	t.Helper()
	var response struct {
		Results []jsonResult `json:"results"`
	}
	if err := json.Unmarshal([]byte(text), &response); err != nil || len(response.Results) == 0 {
		t.Fatalf("no results in %.500q: %v", text, err)
	}
	return response.Results
}

// folderOf makes a folder that holds the given files.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type shellOutcome struct {
	stdout, stderr string
	status         int
}

// shell runs the program in dir. The command line is split at spaces.
func shell(t *testing.T, dir, stdin, commandLine string) shellOutcome {
	t.Helper()
	watchSources()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, strings.Fields(commandLine)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return shellOutcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func TestShellCommands(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"products.csv": productsCSV,
		"other.csv":    "product\nLamp\n",
		"ragged.csv":   "a,b\n1,2\n3,4,5\n",
		"ranks.sql":    "\uFEFF" + threeRanks,
		"typo.sql":     "SELECT 1 AS first;\nSELECT slaes FROM products;\nSELECT 3 AS third",
		"latin1.sql":   "SELECT 'caf\xe9'",
		"prose.md":     "No cell here.",
		"notes.md": "[products](products.csv)\n\n```sql\nCREATE TABLE n AS SELECT count(*) AS n FROM products\n```\n\n" +
			"```sql expect=error\nSELECT nothing_here\n```\n\n```sql\nSELECT n FROM n\n```\n",
		"broken.md": "# Title\n\n```sql\nSELECT\n  oops\n```\n",
	})
	for _, test := range []struct {
		name, command, stdin string
		status               int
		stdout, stderr       string // a part of each; "" means that it is empty, and "*" that anything goes
	}{
		{"help", "--help", "", 0, "notebook run query.sql --table", ""},
		{"version", "--version", "", 0, "notebook ", ""},
		{"unknown flag", "run - --colour", "", 2, "", "unknown flag --colour"},
		{"unknown command", "rnu", "", 2, "", "rnu"},
		{"unknown engine", "run - --engine oracle", "", 2, "", "--engine must be one of"},
		{"bad size", "run - --memory 512", "", 2, "", "--memory: expected a size"},
		{"bad timeout", "run - --timeout 0s", "", 2, "", "--timeout must be longer"},
		{"bad address", "--addr 8080", "", 2, "", "--addr takes a host and a port"},
		{"missing script", "run gone.sql", "", 2, "", "gone.sql"},
		{"not UTF-8", "run latin1.sql", "", 2, "", "latin1.sql is not UTF-8"},
		{"missing table", "run ranks.sql --table products=gone.csv", "", 2, "", "--table products=gone.csv"},
		{"nameless table", "run ranks.sql --table products.csv", "", 2, "", "expected NAME=FILE"},
		{"table named twice", "run ranks.sql --table t=other.csv --table T=other.csv", "", 2, "", "already taken"},
		{"ragged table", "run - --table t=ragged.csv", "FROM t", 2, "", "ragged.csv"},

		{"table format", "run -", "SELECT '北京' AS city, 7 AS num, chr(27) AS esc", 0, "city | num | esc\n-----+-----+-----\n北京 |   7 | \\x1b\n1 row", ""},
		{"no query", "run -", "-- only a comment", 0, "", "There is no query"},
		{"verdict", "run -", "SELECT 1", 0, "\nsame: ", ""},
		{"one engine", "run - --engine duckdb", "SELECT 1", 0, "\nsingle: ", ""},
		{"csv format", "run - --format csv", `SELECT NULL AS a, '' AS b, 'x,"y"' AS c`, 0, "a,b,c\n,\"\",\"x,\"\"y\"\"\"\n", "same: "},
		{"all rows", "run - --format csv", "SELECT * FROM range(5000) ORDER BY 1", 0, "\n4998\n4999\n", "5,000 rows"},
		{"error", "run typo.sql --table products=products.csv", "", 2, "first", " 2 | SELECT slaes FROM products;\n   |        ^^^^^\n"},
		{"timeout", "run - --timeout 300ms --engine duckdb", endlessSQL, 2, "", "--timeout"},
		{"memory", "run - --memory 300MB --engine duckdb", "SELECT len(range(300000000))", 2, "", "--memory"},

		{"explain", "run ranks.sql --table products=products.csv --explain 4:total", "", 0, "for `Chair`?\n300 + 300 = 600\n", "*"},
		{"explain in JSON", "run ranks.sql --table products=products.csv --explain 6:r --format json", "", 0, `"text":"2 rows ahead + 1 = 3"`, ""},
		{"explain no window", "run ranks.sql --table products=products.csv --explain 1:product", "", 2, "*", "does not come from a window"},
		{"explain no row", "run ranks.sql --table products=products.csv --explain 7:total", "", 2, "*", "there is no row 7"},
		{"explain no place", "run - --explain total", "SELECT 1", 2, "", "such as 4:total"},

		{"notebook", "run notes.md --format csv", "", 0, "n\n6\n", "notes.md:8:8: error: "},
		{"notebook on other data", "run notes.md --format csv --table products=other.csv", "", 0, "n\n1\n", "*"},
		{"notebook error", "run broken.md", "", 2, "", "broken.md:5:3: error: "},
		{"notebook error in JSON", "run broken.md --format json", "", 2, `"line":5,"column":3`, ""},
		{"notebook without cells", "run prose.md", "", 2, "", "has no cell"},

		{"check", "check", "", 0, ": 0 failures.", ""},
		{"check in JSON", "check --format json", "", 0, `"failures":[]`, ""},
		{"check no course", "check .", "", 2, "README.md:1: The course's contents cannot be read", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := shell(t, dir, test.stdin, test.command)
			fits := func(text, part string) bool {
				return part == "*" || strings.Contains(text, part) && (part != "" || text == "")
			}
			if got.status != test.status || !fits(got.stdout, test.stdout) || !fits(got.stderr, test.stderr) {
				t.Errorf("got status %d, stdout %.2000q, stderr %q\nwant status %d, stdout %q, stderr %q",
					got.status, got.stdout, got.stderr, test.status, test.stdout, test.stderr)
			}
		})
	}
}

func TestShellReadsATableFromAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/stdin")
	}
	dir := folderOf(t, map[string]string{"sum.sql": "SELECT sum(sales) AS total FROM t"})
	if got := shell(t, dir, productsCSV, "run sum.sql --table t=/dev/stdin --format csv"); got.stdout != "total\n4500\n" {
		t.Errorf("got %+v", got)
	}
	if got := shell(t, dir, "FROM t", "run - --table t=/dev/stdin"); got.status != 2 || !strings.Contains(got.stderr, "already holds the SQL") {
		t.Errorf("got %+v", got)
	}
}

func TestShellReadsASpreadsheetsFile(t *testing.T) {
	saved := "\xff\xfe" // UTF-16
	for _, char := range []byte("Report\r\n\r\nday\tpaid\tqty\r\n01/02/2024\t1.234\t1\r\n02/01/2024\t5\t2\r\n03/01/2024\t6\tx\r\n") {
		saved += string([]byte{char, 0})
	}
	dir := folderOf(t, map[string]string{"t.csv": saved, "q.sql": "SELECT min(day) AS d, max(paid) AS p FROM t"})
	for _, test := range []struct{ flags, stdout, stderr string }{
		{"t=t.csv", "", `line 4 has "01/02/2024"`},
		{"t=t.csv --dates dmy", "", "--decimal comma to read it as 1234"},
		{"t=t.csv --dates dmy --decimal comma", "d,p\n2024-01-02,1234\n", `line 6 has "x"`},
		{"t=/dev/stdin --dates mdy --decimal point", "d,p\n2024-01-02,6.000\n", "line 3 names the columns"},
		{"t=t.csv --text day --text PAID", "d,p\n01/02/2024,6\n", "same"},
	} {
		if got := shell(t, dir, saved, "run q.sql --format csv --table "+test.flags); got.stdout != test.stdout || !strings.Contains(got.stderr, test.stderr) {
			t.Errorf("%s: got %+v", test.flags, got)
		}
	}
	if got := shell(t, dir, "SELECT sum(qty) FROM t", "run - --table t=t.csv --text day --text paid"); got.status != 2 || !strings.Contains(got.stderr, `line 6 has "x"`) {
		t.Errorf("a failed sum does not name the stray value: %+v", got)
	}
}

func TestShellJSONOfThreeRanks(t *testing.T) {
	got := shell(t, folderOf(t, map[string]string{"p.csv": productsCSV}), threeRanks, "run - --table products=p.csv --format json")
	result := decodeResults(t, got.stdout)[0]
	want := &jsonOutput{
		Columns: []string{"product", "r", "d", "n", "total", "mean"},
		Types:   []string{"VARCHAR", "BIGINT", "BIGINT", "BIGINT", "HUGEINT", "DOUBLE"},
		Rows: [][]any{
			{"Tablet", "1", "1", "1", "800", "800.0"},
			{"Phone", "2", "2", "2", "1800", "900.0"},
			{"Laptop", "3", "3", "3", "3300", "1100.0"},
			{"Chair", "1", "1", "1", "600", "300.0"},
			{"Table", "1", "1", "2", "600", "300.0"},
			{"Desk", "3", "2", "3", "1200", "400.0"},
		},
		RowCount: 6,
	}
	agree := result.Verdict == "same" || result.Verdict == "ties"
	if got.status != 0 || !agree || !reflect.DeepEqual(result.Native, want) || len(result.DuckDB.Rows) != 6 {
		t.Errorf("got status %d and %s", got.status, got.stdout)
	}
}

func TestShellFailingStatementEndsTheScript(t *testing.T) {
	got := shell(t, "", "SELECT 1;\nSELECT oops;\nSELECT 3", "run - --format json")
	results := decodeResults(t, got.stdout)
	if got.status != 2 || len(results) != 2 || results[1].Verdict != "rejected" {
		t.Fatalf("got status %d and %s", got.status, got.stdout)
	}
	for _, output := range []*jsonOutput{results[1].Native, results[1].DuckDB} {
		if err := output.Error; err.Kind != "invalid" || err.Line != 2 || err.Column != 8 {
			t.Errorf("got %+v", err)
		}
	}
}

func TestShellCheckFindsStaleProse(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"README.md": "## Part\n\n- [One](one.md)\n",
		"one.md":    "```sql id=sum\nSELECT 1 + 1 AS two\n```\n\n<!-- assert\ntwo = 3\n-->\n",
	})
	got := shell(t, dir, "", "check .")
	if want := "one.md:6: cell sum: The assertion fails: two is 2, not 3."; got.status != 2 || !strings.Contains(got.stdout, want) {
		t.Errorf("got %+v, want %q", got, want)
	}
}
