package cells_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine/diag"
)

var products = []cells.Table{{Name: "products", CSV: `category,product,sales
Electronics,Phone,1000
Electronics,Laptop,1500
Electronics,Tablet,800
Furniture,Chair,300
Furniture,Table,300
Furniture,Desk,600
`}}

const threeRanks = `SELECT *, rank() OVER w AS r, dense_rank() OVER w AS d, row_number() OVER w AS n, sum(sales) OVER w AS total
FROM products WINDOW w AS (PARTITION BY category ORDER BY sales)`

func newRunner(t testing.TB) *cells.Runner {
	t.Helper()
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return cells.NewRunner(db)
}

func dump(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// only runs a request that must give exactly one result.
func only(t *testing.T, runner *cells.Runner, request cells.Request) cells.Result {
	t.Helper()
	response := runner.Run(t.Context(), request)
	if len(response.Results) != 1 {
		t.Fatalf("%s\ngave %s", request.Source, dump(response))
	}
	return response.Results[0]
}

// notebook is a request for the last of some cells.
func notebook(sources ...string) cells.Request {
	request := cells.Request{Tables: products, Source: sources[len(sources)-1]}
	for _, source := range sources[:len(sources)-1] {
		request.Above = append(request.Above, cells.Cell{Source: source})
	}
	return request
}

// values writes an engine's rows as "a b|c d".
func values(output *cells.Output) string {
	if output == nil || output.Rows == nil {
		return "no rows"
	}
	var lines []string
	for _, row := range output.Values {
		texts := slices.Repeat([]string{"NULL"}, len(row))
		for i, value := range row {
			if value != nil {
				texts[i] = *value
			}
		}
		lines = append(lines, strings.Join(texts, " "))
	}
	return strings.Join(lines, "|")
}

func TestLaterStatementsSeeEveryChange(t *testing.T) {
	runner := newRunner(t)
	const create = "CREATE TABLE t (k INT PRIMARY KEY, v INT DEFAULT 7); INSERT INTO t VALUES (1, 10), (2, 20)"
	for _, c := range []struct {
		change, query, want string
		verdict             cells.Verdict
	}{
		{"INSERT INTO t (k) VALUES (3)", "SELECT sum(v) FROM t", "37", cells.Same},
		{"UPDATE t SET v = v + 1", "SELECT sum(v) FROM t", "32", cells.Same},
		{"DELETE FROM t WHERE k = 1; INSERT INTO t (k) VALUES (1)", "SELECT sum(v) FROM t", "27", cells.Same},
		{"ALTER TABLE t RENAME v TO w", "SELECT sum(w) FROM t", "30", cells.Same},
		{"UPDATE products SET sales = 1", "SELECT sum(sales) FROM products", "6", cells.Same},
		{"CREATE VIEW v AS FROM t; UPDATE t SET v = 1", "SELECT sum(v) FROM v", "2", cells.Same},
		{"CREATE TABLE u AS SELECT jaccard('ab', 'ab') AS j", "FROM u", "1.0", cells.Same},
		{"CREATE TEMP TABLE u AS FROM t; DROP TABLE t", "SELECT count(*) FROM u", "2", cells.Same},
		{"CREATE OR REPLACE TABLE t AS SELECT v + 1 AS v FROM t", "SELECT max(v) FROM t", "21", cells.Same},
		{"BEGIN; DELETE FROM t; ROLLBACK", "SELECT count(*) FROM t", "2", cells.Same},
		{"BEGIN; DELETE FROM t", "SELECT count(*) FROM t", "0", cells.Single},
		{"CREATE MACRO upper(s) AS 'mine'; DELETE FROM t WHERE k = 2", "SELECT upper('a'), k FROM t", "mine 1", cells.Single},
		{"CREATE SEQUENCE s; CREATE TABLE u AS SELECT nextval('s')", "SELECT nextval('s')", "2", cells.Single},
		{"CREATE TABLE u AS SELECT map{1: 2} AS m", "FROM u", "{1=2}", cells.Single},
		{"CREATE TABLE u (k INT PRIMARY KEY, boss INT REFERENCES u (k)); INSERT INTO u VALUES (1, NULL); INSERT INTO u VALUES (2, 1)",
			"SELECT count(*) FROM u", "2", cells.Same},
	} {
		// In one cell, then in three, and again once another request has used the database.
		apart := notebook(create, c.change, c.query)
		for _, request := range []cells.Request{notebook(create + ";" + c.change + ";" + c.query), apart, apart} {
			result := only(t, runner, request)
			if result.Verdict != c.verdict || values(result.DuckDB) != c.want || c.verdict == cells.Same && values(result.Native) != c.want {
				t.Errorf("after %s: got %s", c.change, dump(result))
			}
			if result := only(t, runner, notebook("FROM t")); result.Verdict != cells.Rejected {
				t.Errorf("after %s, another notebook sees the table", c.change)
			}
		}
	}
}

func TestTheChoiceOfEngine(t *testing.T) {
	runner := newRunner(t)
	for _, choice := range []cells.Engine{cells.Native, cells.DuckDB} {
		request := notebook("DELETE FROM products WHERE sales > 300", "CREATE TABLE t AS FROM products; SELECT count(*) FROM t")
		request.Engine = choice
		result := only(t, runner, request)
		ran, idle := result.Native, result.DuckDB
		if choice == cells.DuckDB {
			ran, idle = idle, ran
		}
		if result.Verdict != cells.Single || values(ran) != "2" || idle != nil {
			t.Errorf("%s: got %s", choice, dump(result))
		}
	}
}

func TestErrors(t *testing.T) {
	runner := newRunner(t)
	for source, want := range map[string]struct {
		says, at string
	}{
		"SELECT 1 FROM products WHERE rank() OVER (ORDER BY sales) = 1": {"QUALIFY", "rank()"},
		"DROP TABLE IF EXISTS t;\nSELECT 'é', salez FROM products":      {"sales", "salez"},
		"UPDATE products SET sales = nope; SELECT 1":                    {"nope", "nope"},
		"FROM read_csv('absent.csv')":                                   {"cannot read or write files", "read_csv"},
		"FROM 'absent.csv'":                                             {"cannot read or write files", ""},
	} {
		result := only(t, runner, notebook(source))
		if e := result.Error; result.Verdict != cells.Rejected || e.Kind != diag.Invalid ||
			!strings.Contains(e.Message+e.Hint, want.says) || !strings.HasPrefix(source[e.Start:e.End], want.at) {
			t.Errorf("%s: got %s", source, dump(result))
		}
	}
	result := only(t, runner, notebook("CREATE TABLE t AS SELECT nope", "FROM t"))
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0].Text, "nope") {
		t.Errorf("the failure above is not named: %s", dump(result))
	}
}

func TestWhatWeLackIsOurGap(t *testing.T) {
	runner := newRunner(t)
	for _, source := range []string{"SELECT jaccard('a', 'b')", "PIVOT products ON category USING sum(sales)", "DESCRIBE products"} {
		result := only(t, runner, notebook(source))
		if e := result.Native.Error; result.Verdict != cells.Single || result.Error != nil || result.DuckDB.RowCount == 0 ||
			e.Kind != diag.Unsupported || !strings.Contains(e.Message, "native engine") {
			t.Errorf("%s: got %s", source, dump(result))
		}
	}
}

// This fails once DuckDB mends the defect, which should then leave the list.
func TestAKnownDefectOfDuckDB(t *testing.T) {
	result := only(t, newRunner(t), notebook("SELECT sales FROM products WINDOW w AS (ORDER BY sales) ORDER BY rank() OVER w"))
	if result.Verdict != cells.Single || values(result.Native) != "300|300|600|800|1000|1500" || result.DuckDB.Error.Kind != diag.Unsupported {
		t.Errorf("got %s", dump(result))
	}
}

func TestChanceAndTheClockDoNotCryWolf(t *testing.T) {
	runner := newRunner(t)
	const noise = "CREATE TABLE t AS SELECT random() AS x, now() AS made FROM range(9)"
	for _, c := range []struct {
		sources []string
		want    cells.Verdict
	}{
		{[]string{"SELECT random()"}, cells.Single},
		{[]string{"SELECT now(), current_date, current_timestamp"}, cells.Same},
		{[]string{"CREATE VIEW v AS SELECT now() AS t", "FROM v"}, cells.Same},
		{[]string{"CREATE TABLE t (a INT, b TIMESTAMPTZ DEFAULT now()); INSERT INTO t (a) VALUES (1); FROM t"}, cells.Same},
		{[]string{noise + "; FROM t"}, cells.Same},
		{[]string{noise, "FROM t"}, cells.Same},
	} {
		if result := only(t, runner, notebook(c.sources...)); result.Verdict != c.want {
			t.Errorf("%q: got %s", c.sources, dump(result))
		}
	}
	if a, b := only(t, runner, notebook(noise, "FROM t")), only(t, runner, notebook(noise, "SELECT * FROM t")); values(a.Native) != values(b.Native) {
		t.Error("two cells below the same cell see different tables")
	}
}

func TestPages(t *testing.T) {
	runner := newRunner(t)
	request := notebook("SELECT 1; SELECT i, random() FROM range(120) t(i) ORDER BY i")
	request.Page = cells.Page{All: true}
	if all := runner.Run(t.Context(), request).Results[1]; len(all.DuckDB.Values) != 120 || all.Lines != nil {
		t.Errorf("all rows: got %d", len(all.DuckDB.Values))
	}
	request.Page = cells.Page{Result: 1, Offset: 100}
	first := runner.Run(t.Context(), request).Results
	if page := first[1]; values(first[0].Native) != "1" || page.Offset != 100 || page.LineCount != 120 || len(page.Lines) != 20 ||
		page.Native.RowCount != 120 || *page.Native.Values[0][0] != "100" {
		t.Errorf("got %s", dump(first))
	}
	for _, turn := range []bool{true, false} {
		request.Page.Turn = turn
		if reused := values(runner.Run(t.Context(), request).Results[1].Native) == values(first[1].Native); reused != turn {
			t.Errorf("with Turn %v, reused is %v", turn, reused)
		}
	}
}

func TestRanksAreMarkedAndCanBeAdded(t *testing.T) {
	request := notebook("SELECT product, rank() OVER (PARTITION BY category ORDER BY sales) FROM products")
	request.AllRanks = true
	result := only(t, newRunner(t), request)
	if lines := result.Lines; !result.CanAddRanks || len(result.DuckDB.Columns) != 4 || !lines[3].StartsPartition || !lines[3].TiesBelow ||
		!lines[4].TiesAbove || !slices.Contains(lines[5].Marks, cells.Parted) || lines[0].Marks != nil {
		t.Errorf("got %s", dump(result))
	}
}

func TestAFileIsReadAgainWhenItChanges(t *testing.T) {
	runner, path := newRunner(t), filepath.Join(t.TempDir(), "t.csv")
	request := cells.Request{Tables: []cells.Table{{Name: "t", Path: path}}, Source: "FROM t"}
	if result := only(t, runner, request); result.Verdict != cells.Rejected || !strings.Contains(result.Error.Message, path) {
		t.Errorf("got %s", dump(result))
	}
	for _, value := range []string{"1", "2"} {
		if err := os.WriteFile(path, []byte("x\n"+value), 0o600); err != nil {
			t.Fatal(err)
		}
		if result := only(t, runner, request); result.Verdict != cells.Same || values(result.DuckDB) != value {
			t.Errorf("got %s", dump(result))
		}
	}
}

func TestADeadlineRejectsTheCellAndSparesTheNext(t *testing.T) {
	runner := newRunner(t)
	const endless = "CREATE TABLE t AS SELECT sum(hash(i)) FROM range(1000000000000) t(i)"
	for _, request := range []cells.Request{notebook(endless), notebook(endless, "SELECT 1")} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		results := runner.Run(ctx, request).Results
		if cancel(); len(results) != 1 || results[0].Verdict != cells.Rejected || results[0].Error.Kind != diag.Limit {
			t.Errorf("got %s", dump(results))
		}
		if result := only(t, runner, notebook("SELECT count(*) FROM products")); result.Verdict != cells.Same {
			t.Errorf("got %s", dump(result))
		}
	}
}

func BenchmarkCell(b *testing.B) {
	var inserts strings.Builder
	for i := range 200 {
		fmt.Fprintf(&inserts, "INSERT INTO products VALUES ('a', 'b', %d);", i)
	}
	for name, source := range map[string]string{
		"six rows":     strings.Replace(threeRanks, "ORDER BY sales", "ORDER BY sales, product", 1),
		"six rows tie": threeRanks,
		"200 inserts":  inserts.String(),
		"million rows": "SELECT i, rank() OVER (PARTITION BY i % 100 ORDER BY i % 1001) FROM range(1000000) t(i)",
	} {
		b.Run(name, func(b *testing.B) {
			runner := newRunner(b)
			for b.Loop() {
				runner.Run(b.Context(), notebook(source))
			}
		})
	}
}
