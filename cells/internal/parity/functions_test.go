// Package parity_test holds the native engine's functions to DuckDB's. It stands
// outside engine so that the engine's own tests need no cgo.
package parity_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
)

func openDuck(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&threads=1")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.ExecContext(t.Context(), "SET GLOBAL TimeZone = 'UTC'"); err != nil {
		t.Fatal(err)
	}
	return db
}

// answer is the type and the texts of one column, or an error.
type answer struct {
	typ    string
	values []string
	err    error
}

func (a answer) String() string {
	if a.err != nil {
		return fmt.Sprintf("error %.90q", a.err)
	}
	return fmt.Sprintf("%s %.90q", a.typ, a.values)
}

func (a answer) agrees(b answer) bool {
	if a.err != nil || b.err != nil {
		return a.err != nil && b.err != nil
	}
	return a.typ == b.typ && slices.EqualFunc(a.values, b.values, func(x, y string) bool {
		return x == y || a.typ == "DOUBLE" && nearlyEqual(x, y)
	})
}

// nearlyEqual allows for the last digits, in which Go's maths library differs from C's.
func nearlyEqual(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) < 1e-14*min(math.Abs(x), math.Abs(y))
}

// describing wraps a query of one column, so that both engines give its type and its text.
func describing(query string) string {
	return "SELECT typeof(x), coalesce(CAST(x AS VARCHAR), 'NULL') FROM (" + query + ") AS q(x)"
}

func askNative(ctx context.Context, query string) answer {
	result, err := engine.Exec(ctx, engine.Catalog{}, describing(query))
	if err != nil {
		return answer{err: err}
	}
	var a answer
	for row := range result.Table.Len() {
		a.typ, a.values = result.Table.Columns[0].String(row), append(a.values, result.Table.Columns[1].String(row))
	}
	return a
}

func askDuck(ctx context.Context, db *sql.DB, query string) (a answer) {
	rows, err := db.QueryContext(ctx, describing(query))
	if err != nil {
		return answer{err: err}
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&a.typ, &value); err != nil {
			return answer{err: err}
		}
		a.values = append(a.values, value)
	}
	a.err = rows.Err()
	return a
}

// check holds a query of one column to DuckDB, and reports whether DuckDB answered it.
func check(t *testing.T, db *sql.DB, query string) bool {
	t.Helper()
	got, want := askNative(t.Context(), query), askDuck(t.Context(), db, query)
	if _, worded := errors.AsType[*diag.Error](got.err); !got.agrees(want) || got.err != nil && !worded {
		t.Errorf("%s\n native %v\n DuckDB %v", query, got, want)
	}
	return want.err == nil
}

func lines(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(content), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

type valueSets map[string][]string

func readSets(t *testing.T) valueSets {
	sets := valueSets{}
	for _, line := range lines(t, "testdata/values.txt") {
		name, values, _ := strings.Cut(line, " ")
		sets["$"+name] = strings.Split(strings.TrimSpace(values), " ; ")
	}
	return sets
}

var (
	slot   = regexp.MustCompile(`‹[^›]*›|\$[a-z]{3,}`)
	marked = regexp.MustCompile(`⟦[^⟧]*⟧`)
)

// expand lists the expressions that a template stands for. Each value from a set is marked with ⟦ ⟧.
func (sets valueSets) expand(template string) []string {
	at := slot.FindStringIndex(template)
	if at == nil {
		return []string{template}
	}
	found := template[at[0]:at[1]]
	choices, isSet := sets[found]
	if !isSet {
		choices = strings.Split(strings.Trim(found, "‹›"), "¦")
	}
	var all []string
	for _, choice := range choices {
		if isSet && choice[0] != '$' {
			choice = "⟦" + choice + "⟧"
		}
		all = append(all, sets.expand(template[:at[0]]+choice+template[at[1]:])...)
	}
	return all
}

func asConstants(expression string) string {
	return "SELECT " + strings.NewReplacer("⟦", "(", "⟧", ")").Replace(expression)
}

// asColumns moves the marked values into columns, where nothing folds and no literal adapts. The middle row is NULL.
func asColumns(expression string) string {
	columns := []string{"i"}
	expression = marked.ReplaceAllStringFunc(expression, func(value string) string {
		name := fmt.Sprint("c", len(columns))
		columns = append(columns, fmt.Sprintf("CASE WHEN i <> 1 THEN %s END AS %s", strings.Trim(value, "⟦⟧"), name))
		return name
	})
	return "SELECT " + expression + " FROM (SELECT " + strings.Join(columns, ", ") + " FROM range(3) AS t(i))"
}

// forTemplates runs each section of expressions.txt as a subtest.
func forTemplates(t *testing.T, test func(t *testing.T, template string)) {
	for _, section := range strings.Split(strings.Join(lines(t, "testdata/expressions.txt"), "\n"), "== ")[1:] {
		name, templates, _ := strings.Cut(strings.TrimSpace(section), "\n")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for template := range strings.SplitSeq(templates, "\n") {
				test(t, template)
			}
		})
	}
}

func (sets valueSets) knownDifferences(t *testing.T) map[string]bool {
	known := map[string]bool{}
	for _, template := range lines(t, "testdata/differences.txt") {
		for _, expression := range sets.expand(template) {
			known[expression] = true
		}
	}
	return known
}

var exhaustive = flag.Bool("exhaustive", false, "try every expression, which takes half a minute")

// TestExpressions tries a seeded sample of each template with constants, and a smaller one with columns.
func TestExpressions(t *testing.T) {
	withConstants, withColumns := 30, 8
	if *exhaustive {
		withConstants, withColumns = math.MaxInt, 100
	}
	db, sets := openDuck(t), readSets(t)
	known := sets.knownDifferences(t)
	forTemplates(t, func(t *testing.T, template string) {
		all, answered := sets.expand(template), false
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for i, expression := range all {
			if known[expression] || i >= withConstants && answered {
				continue
			}
			answered = check(t, db, asConstants(expression)) || answered
			if i < withColumns && marked.MatchString(expression) {
				check(t, db, asColumns(expression))
			}
		}
		if !answered {
			t.Errorf("%s only ever fails", template)
		}
	})
}

func TestKnownDifferencesRemain(t *testing.T) {
	db, sets := openDuck(t), readSets(t)
	differs := func(query string) bool { return !askNative(t.Context(), query).agrees(askDuck(t.Context(), db, query)) }
	for _, template := range lines(t, "testdata/differences.txt") {
		if !slices.ContainsFunc(sets.expand(template), func(e string) bool { return differs(asConstants(e)) || differs(asColumns(e)) }) {
			t.Errorf("the engines now agree on %s", template)
		}
	}
}

func TestExamples(t *testing.T) {
	db := openDuck(t)
	for _, f := range fn.All() {
		result, err := engine.Exec(t.Context(), engine.Catalog{}, f.Example)
		if err != nil {
			t.Errorf("%s: %v", f.Example, err)
			continue
		}
		for i := range result.Table.Columns {
			// Sorting leaves out the order of the rows, which an example need not fix.
			if query := fmt.Sprintf("SELECT #%d FROM (%s) ORDER BY 1", i+1, f.Example); !check(t, db, query) {
				t.Errorf("DuckDB refuses %s", query)
			}
		}
	}
}

// TestLackedNamesAreCurrent checks the list by which the engine tells its own gaps from misspellings.
func TestLackedNamesAreCurrent(t *testing.T) {
	const query = `SELECT DISTINCT lower(function_name) FROM duckdb_functions()
		WHERE function_type <> 'pragma' AND regexp_matches(function_name, '^[a-z]') AND NOT regexp_matches(function_name, '^(icu_)?collate_')`
	want, got := askDuck(t.Context(), openDuck(t), query), lines(t, "../../../engine/fn/duckdb_functions.txt")
	if slices.Sort(want.values); want.err != nil || !slices.Equal(got, want.values) {
		t.Errorf("engine/fn/duckdb_functions.txt is not the sorted result of\n%s\n%v", query, want.err)
	}
}
