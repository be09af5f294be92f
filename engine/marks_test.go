package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

const products = `CREATE TABLE p AS FROM (VALUES ('E', 'Phone', 1000), ('E', 'Laptop', 1500), ('E', 'Tablet', 800),
	('F', 'Chair', 300), ('F', 'Table', 300), ('F', 'Desk', 600)) v(category, product, sales);`

const bySales = "(PARTITION BY category ORDER BY sales)"

func mustExec(t *testing.T, script string) *engine.Result {
	t.Helper()
	result, err := engine.Exec(t.Context(), engine.Catalog{}, script)
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return result
}

// drawn writes each row's marks: | starts a partition, [ and ] open and close a tie, and digits are the parted columns.
func drawn(marks engine.Marks) string {
	var rows []string
	for _, row := range marks.Rows {
		text := ""
		for i, set := range []bool{row.StartsPartition, row.TiesBelow && !row.TiesAbove, row.TiesAbove && !row.TiesBelow} {
			if set {
				text += "|[]"[i : i+1]
			}
		}
		for _, column := range row.Parted {
			text += fmt.Sprint(column)
		}
		rows = append(rows, "."+text)
	}
	return strings.Join(rows, " ")
}

func TestMarksComeFromThePlan(t *testing.T) {
	for _, test := range []struct{ name, query, want string }{
		{"misleading names", "SELECT product, rank() OVER w AS a, dense_rank() OVER w AS rank FROM p WINDOW w AS " + bySales, ". . . .|[ .] .12"},
		{"names alone", "SELECT product, sales AS rank, 1 AS row_number FROM p", ". . . . . ."},
		{"one ranking", "SELECT rank() OVER " + bySales + " FROM p", ". . . .|[ .] ."},
		{"two windows", "SELECT rank() OVER " + bySales + ", row_number() OVER (ORDER BY product) FROM p", ". . . .|[ .] ."},
		{"computed from a ranking", "SELECT rank() OVER w, row_number() OVER w + 1 FROM p WINDOW w AS " + bySales, ". . . .|[ .] ."},
		{"through a CTE and a sort", "WITH c AS (SELECT *, rank() OVER w r, row_number() OVER w n FROM p WINDOW w AS " + bySales + ") SELECT n, r FROM c ORDER BY category DESC, n", ".[ .]10 . .| . ."},
		{"after QUALIFY", "SELECT rank() OVER w r, row_number() OVER w FROM p WINDOW w AS " + bySales + " QUALIFY r = 1", ". .|[ .]01"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := mustExec(t, products+test.query)
			marks, err := result.Marks(0, result.Table.Len())
			if got := drawn(marks); err != nil || got != test.want {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

func TestMarksOfAPageSeeTheRowsAroundIt(t *testing.T) {
	result := mustExec(t, products+"SELECT product, rank() OVER w, row_number() OVER w FROM p WINDOW w AS "+bySales)
	marks, err := result.Marks(4, 6)
	if got := drawn(marks); err != nil || got != ".]12 ." || len(marks.Notes) != 1 || !strings.Contains(marks.Notes[0].Text, "2 rows tie at `300`") {
		t.Errorf("got %q, %+v, %v", got, marks.Notes, err)
	}
}

func TestAllRanksAddsOnlyColumns(t *testing.T) {
	catalog := mustExec(t, products).Catalog
	for query, want := range map[string]string{
		"SELECT product, rank() OVER " + bySales + " AS r FROM p":                                  "product r dense_rank row_number",
		"SELECT n FROM (SELECT row_number() OVER " + bySales + " AS n FROM p) WHERE n = 1":         "n rank dense_rank",
		"WITH c AS (SELECT dense_rank() OVER w AS rank FROM p WINDOW w AS " + bySales + ") FROM c": "rank rank_ row_number",
		"SELECT DISTINCT rank() OVER " + bySales + " FROM p":                                       "",
		"SELECT max(r) FROM (SELECT rank() OVER " + bySales + " AS r FROM p)":                      "",
		"SELECT sum(sales) OVER " + bySales + " FROM p":                                            "",
	} {
		statement, err := engine.Prepare(catalog, query, syntax.Split(query)[0], engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if wider, ok := statement.AllRanks(); ok {
			result := mustExec(t, products+wider).Table
			if got = strings.Join(result.Names, " "); result.Len() != mustExec(t, products+query).Table.Len() {
				t.Errorf("%s: the rows changed", wider)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
