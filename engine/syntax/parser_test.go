package syntax

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// readCases reads a file whose lines are a statement, a tab and what to expect.
func readCases(tb testing.TB, file string) [][2]string {
	tb.Helper()
	content, err := os.ReadFile("testdata/" + file)
	if err != nil {
		tb.Fatal(err)
	}
	var cases [][2]string
	for line := range strings.Lines(string(content)) {
		if !strings.HasPrefix(line, "#") {
			source, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
			cases = append(cases, [2]string{strings.ReplaceAll(source, "␤", "\n"), want})
		}
	}
	return cases
}

func mustParse[T Statement](t *testing.T, source string) T {
	t.Helper()
	statement, err := parseAll(source)
	typed, ok := statement.(T)
	if !ok {
		t.Fatalf("%s: got %T, %v", source, statement, err)
	}
	return typed
}

func TestAgreesWithDuckDB(t *testing.T) {
	for _, c := range readCases(t, "duckdb.txt") {
		source, want := c[0], c[1]
		statement, err := parseAll(source)
		if want == "rejects" && kindOf(err) != diag.Invalid || want != "rejects" && err != nil {
			t.Errorf("%s: DuckDB %s, and we say %v", source, want, err)
		} else if err == nil {
			checkSpans(t, source, statement)
			if name, named := strings.CutPrefix(want, "names "); named && columnNames(statement)[0] != name {
				t.Errorf("%s: the name is %s, want %s", source, columnNames(statement)[0], name)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	const before = "SELECT 'é';\n" // spans index the whole script
	for _, c := range readCases(t, "errors.txt") {
		marked, want := before+c[0], c[1]
		source := strings.NewReplacer("«", "", "»", "").Replace(marked)
		_, err := Parse(source, Split(source)[1])
		fault, ok := errors.AsType[*diag.Error](err)
		if !ok {
			t.Errorf("%s: got %v, want an error", c[0], err)
			continue
		}
		got := source[:fault.Span.Start] + "«" + fault.Span.Text(source) + "»" + source[fault.Span.End:]
		unsupported := strings.HasPrefix(want, "does not support")
		if got != marked || !strings.Contains(fault.Error(), want) || unsupported != (fault.Kind == diag.Unsupported) {
			t.Errorf("%s: %s: %v\nwant %s: %s", got[len(before):], fault.Kind, fault, c[0], want)
		}
	}
}

func TestLimits(t *testing.T) {
	type shape struct{ start, open, middle, close string }
	check := func(s shape, fine, excessive int) {
		for n, want := range map[int]diag.Kind{fine: "", excessive: diag.Limit, 20_000: diag.Limit} {
			_, err := parseAll(s.start + strings.Repeat(s.open, n) + s.middle + strings.Repeat(s.close, n))
			if kindOf(err) != want {
				t.Errorf("%v %d times: got %v, want %q", s, n, err, want)
			}
		}
	}
	for _, s := range []shape{
		{"SELECT ", "(", "1", ")"}, {"SELECT ", "f(", "1", ")"}, {"SELECT ", "[", "1", "]"}, {"SELECT ", "{a:", "1", "}"},
		{"SELECT ", "NOT ", "a", ""}, {"SELECT ", "- ", "a", ""}, {"SELECT ", "a = NOT ", "a", ""},
		{"SELECT ", "CASE WHEN a THEN ", "1", " END"}, {"SELECT ", "(SELECT ", "1", ")"}, {"SELECT ", "* REPLACE ", "1", " AS a"},
		{"", "(", "SELECT 1", ")"}, {"", "FROM (", "FROM t", ")"}, {"", "WITH a AS (", "FROM t", ") FROM a"},
		{"FROM t", " JOIN t", "", " ON a"}, {"SELECT a::", "STRUCT(a ", "INT", ")"},
	} {
		check(s, maxNesting, maxNesting+1)
	}
	for _, s := range []shape{
		{"SELECT a", " + a", "", ""}, {"SELECT a", " OR a = 1", "", ""}, {"SELECT a", "::INT", "", ""}, {"SELECT a", "[1]", "", ""},
		{"SELECT f()", ".f()", "", ""}, {"SELECT a::INT", "[]", "", ""}, {"SELECT a", " IS NULL", "", ""},
		{"SELECT 1", " UNION SELECT 1", "", ""}, {"FROM t", ", t", "", ""}, {"FROM t", " JOIN t ON a = b", "", ""},
	} {
		check(s, maxHeight-10, maxHeight+1)
	}
	// Short chains add up when each is the first operand of the next.
	check(shape{"SELECT ", "(", "a", strings.Repeat("+a", 100) + ")"}, 9, 11)
	check(shape{"FROM t GROUP BY CUBE(", "a, ", "a)", ""}, 11, 16)
}

func TestWideStatementsAreNotDeep(t *testing.T) {
	for _, s := range [][3]string{
		{"SELECT ", "a + 1, ", "1"}, {"SELECT a IN (", "-a, ", "1)"}, {"VALUES ", "(1 + 1, DATE '2024-01-01'), ", "(1, 1)"},
		{"SELECT CASE ", "WHEN a = 1 THEN f(a) ", "END"}, {"FROM t WINDOW ", "w AS (ORDER BY -a), ", "v AS ()"},
		{"CREATE TABLE t(", "a INT[] DEFAULT 1 + 1 CHECK (a > 0), ", "b INT)"},
	} {
		if _, err := parseAll(s[0] + strings.Repeat(s[1], 3*maxHeight) + s[2]); err != nil {
			t.Errorf("%q: %v", s, err)
		}
	}
}

func TestNamesDoNotExplode(t *testing.T) {
	source := "SELECT " + strings.Repeat("CASE ", 100) + "a" + strings.Repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 100)
	if name := columnNames(mustParse[*Query](t, source))[0]; len(name) > 2*maxExpandedName {
		t.Errorf("the name has %d bytes", len(name))
	}
}

func TestGroupingSets(t *testing.T) {
	for clause, want := range map[string]string{
		"a, (b, c)":                          "3 []",
		"()":                                 "0 [[]]",
		"a, ROLLUP (b, (c, A))":              "3 [[0] [0 1] [0 1 2]]",
		"CUBE (a, b)":                        "2 [[] [1] [0] [0 1]]",
		"GROUPING SETS ((a, b), (b), (), b)": "2 [[0 1] [1] [] [1]]",
	} {
		s, _ := mustParse[*Query](t, "FROM t GROUP BY "+clause).Body.(*Select)
		if got := fmt.Sprint(len(s.GroupBy), s.Sets); got != want {
			t.Errorf("%s: got %s, want %s", clause, got, want)
		}
	}
}

func TestCreateAndInsert(t *testing.T) {
	table := mustParse[*CreateTable](t, `CREATE TEMP TABLE IF NOT EXISTS main."T" (id INT PRIMARY KEY,
		price NUMERIC(9, 2) DEFAULT -1 NOT NULL, CONSTRAINT f FOREIGN KEY (id) REFERENCES u (k), CHECK (id > 0),)`)
	var kinds []ConstraintKind
	for _, c := range table.Constraints {
		kinds = append(kinds, c.Kind)
	}
	price := table.Columns[1]
	got := fmt.Sprintln(table.Name.Text, table.IfNotExists, price.Type.Name, price.Type.Params, exprText(price.Default),
		dotted(table.Constraints[1].Columns), table.Constraints[2].References.Text, dotted(table.Constraints[2].Referenced))
	if got != "T true NUMERIC [9 2] -1 price u k\n" || !slices.Equal(kinds, []ConstraintKind{PrimaryKey, NotNull, ForeignKey, Check}) {
		t.Errorf("got %s and the constraints %v", got, kinds)
	}

	insert := mustParse[*Insert](t, "INSERT INTO t (a, b) VALUES (DEFAULT, -1_000)")
	values, _ := insert.Query.Body.(*Values)
	if number, _ := values.Rows[0][1].(*Literal); values.Rows[0][0] != nil || number.Text != "-1000" || dotted(insert.Columns) != "a.b" {
		t.Errorf("got %+v", values.Rows)
	}
}

// parseType reads the name of a type, such as DECIMAL(4,1)[].
func parseType(text string) (TypeName, error) {
	p := &parser{source: text, tokens: DuckDB.significantTokens(text, diag.Span{End: len(text)})}
	return run(p, p.typeName)
}

func TestParseType(t *testing.T) {
	for _, text := range []string{
		`"NULL"[]`, "HUGEINT", "DECIMAL(4, 1)", "TIMESTAMP WITH TIME ZONE[][]", "INTERVAL",
		`STRUCT("a b" INTEGER, c VARCHAR, "day" DATE[])`, "TUPLE(INTEGER, TUPLE(DOUBLE))",
	} {
		parsed, err := parseType(text)
		var p printer
		if p.typeName(parsed); err != nil || p.String() != text {
			t.Errorf("%s: got %s, %v", text, p.String(), err)
		}
	}
	if parsed, err := parseType("double  precision"); err != nil || parsed.Name != "DOUBLE PRECISION" {
		t.Errorf("got %+v, %v", parsed, err)
	}
	if _, err := parseType("INT x"); kindOf(err) != diag.Invalid {
		t.Errorf("got %v, want an error", err)
	}
}

func TestWalk(t *testing.T) {
	s, _ := mustParse[*Query](t, `SELECT f(a, CASE b WHEN c THEN d ELSE e END, skip(x) ORDER BY -g) FILTER (h IN (SELECT y))
		OVER (PARTITION BY i ORDER BY j::INT ROWS BETWEEN k PRECEDING AND l FOLLOWING)`).Body.(*Select)
	got := ""
	Walk(s.Items[0].Expr, func(e Expr) bool {
		if column, ok := e.(*Column); ok {
			got += dotted(column.Parts)
		}
		call, ok := e.(*Call)
		return !ok || call.Name.Text != "skip"
	})
	if got != "abcdeghijkl" {
		t.Errorf("visited %s", got)
	}
}

// TestMutations swaps tokens between known statements, which reaches deeper into the grammar than changing bytes.
func TestMutations(t *testing.T) {
	var statements [][]string
	for _, c := range readCases(t, "duckdb.txt") {
		var texts []string
		for _, token := range Tokens(c[0]) {
			texts = append(texts, token.Span.Text(c[0]))
		}
		statements = append(statements, texts)
	}
	random := rand.New(rand.NewPCG(1, 2))
	cut := func() (texts []string, from, to int) {
		texts = statements[random.IntN(len(statements))]
		from = random.IntN(len(texts))
		return texts, from, min(from+random.IntN(4), len(texts))
	}
	for range 10_000 {
		host, from, to := cut()
		donor, start, end := cut()
		checkScript(t, strings.Join(slices.Concat(host[:from], donor[start:end], host[to:]), " "))
	}
}

// checkScript requires a tree with true spans, or an error inside its statement.
func checkScript(t *testing.T, source string) {
	t.Helper()
	for _, span := range Split(source) {
		statement, err := Parse(source, span)
		if err == nil {
			checkSpans(t, source, statement)
		} else if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Span.Start < span.Start || fault.Span.End > span.End {
			t.Fatalf("%q: the error %#v lies outside %v", source, err, span)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range slices.Concat(readCases(f, "duckdb.txt"), readCases(f, "errors.txt")) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(c[0]))
	}
	f.Fuzz(func(t *testing.T, source string) {
		checkScript(t, source)
		if source != "" && utf8.ValidString(source) && !strings.Contains(source, "\x00") {
			q := mustParse[*Query](t, "SELECT "+QuoteName(source)+", "+QuoteString(source))
			if got := columnNames(q); !slices.Equal(got, []string{source, QuoteString(source)}) {
				t.Fatalf("quoting gave back %q", got)
			}
		}
	})
}

func BenchmarkInsert(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		source := "INSERT INTO t VALUES " + strings.Repeat("(12345, 'some text', -1.5, NULL),", rows)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := parseAll(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
