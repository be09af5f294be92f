package cells_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

var traps = append(slices.Clone(products),
	cells.Table{Name: "daily", CSV: "day,n,x\n2024-01-01,5,10\n2024-01-02,3,\n2024-01-03,8,30\n2024-01-04,1,20\n"},
	cells.Table{Name: "sparse", CSV: "day,n\n2024-01-01,5\n2024-01-02,3\n2024-01-09,8\n2024-01-10,1\n"},
	cells.Table{Name: "monthly", CSV: "month,n\n2024-01-01,5\n2024-02-01,3\n2024-03-01,8\n2024-04-01,1\n"},
)

// A rewrite is given by a piece of the text that it must leave; "-" means that there is none.
var warningCases = []struct{ code, query, rewritten string }{
	{"tie-order", "SELECT product, row_number() OVER (PARTITION BY category ORDER BY sales) FROM products", "ORDER BY sales, product)"},
	{"tie-order", "SELECT product, rank() OVER w, lag(product) OVER w FROM products WINDOW w AS (ORDER BY sales)", "rank() OVER w, lag(product) OVER (ORDER BY sales, product)"},
	{"tie-order", "SELECT product, ntile(2) OVER w, row_number() OVER w FROM products WINDOW w AS (ORDER BY sales)", "w AS (ORDER BY sales, product)"},
	{"tie-order", "WITH c AS (SELECT *, row_number() OVER (ORDER BY sales) n FROM products) SELECT product FROM c WHERE n = 1", "sales, product"},
	{"tie-order", "SELECT product, sum(sales) OVER (ORDER BY sales ROWS UNBOUNDED PRECEDING) FROM products", "sales, product ROWS"},
	{"tie-order", "SELECT product, row_number() OVER (ORDER BY sales) n FROM products QUALIFY row_number() OVER (ORDER BY sales) = 1", "QUALIFY row_number() OVER (ORDER BY sales, product)"},
	{"tie-order", "SELECT product FROM products ORDER BY sales LIMIT 1", "ORDER BY sales, product LIMIT"},
	{"tie-order", "SELECT string_agg(product) FROM products", "-"},
	{"", "SELECT product, rank() OVER (ORDER BY sales) FROM products", ""},
	{"", "SELECT sales, row_number() OVER (ORDER BY sales) FROM products", ""},
	{"", "SELECT product, row_number() OVER (ORDER BY sales, product) FROM products", ""},
	{"", "SELECT product FROM products QUALIFY row_number() OVER (PARTITION BY category ORDER BY sales DESC) = 1", ""},
	{"", "SELECT product FROM products ORDER BY sales LIMIT 2", ""},
	{"", "SELECT product, row_number() OVER (ORDER BY random()) FROM products", ""},

	{"peers-in-total", "SELECT product, sum(sales) OVER (ORDER BY sales) FROM products", "ORDER BY sales, product ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"},
	{"peers-in-total", "SELECT rank() OVER w, sum(sales) OVER w, count(*) OVER w FROM products WINDOW w AS (ORDER BY sales)", "SELECT rank() OVER w, sum(sales) OVER (ORDER BY sales, product ROWS"},
	{"", "SELECT product, sum(sales) OVER (ORDER BY sales RANGE UNBOUNDED PRECEDING) FROM products", ""},
	{"", "SELECT DISTINCT sales, sum(sales) OVER (ORDER BY sales) FROM products", ""},
	{"", "SELECT day, sum(n) OVER (ORDER BY day) FROM daily", ""},
	{"", "SELECT product, sum(sales) OVER (PARTITION BY category) FROM products", ""},

	{"last-value-frame", "SELECT last_value(n) OVER (ORDER BY day) FROM daily", "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"},
	{"last-value-frame", "SELECT first_value(n) OVER w, rank() OVER w, nth_value(n, 2) OVER w FROM daily WINDOW w AS (ORDER BY day)", "OVER (w ROWS BETWEEN"},
	{"", "SELECT last_value(x IGNORE NULLS) OVER (ORDER BY day) FROM daily", ""},
	{"", "SELECT first_value(n) OVER (ORDER BY day), nth_value(n, 1) OVER (ORDER BY day) FROM daily", ""},
	{"", "SELECT last_value(n) OVER (ORDER BY day ROWS UNBOUNDED PRECEDING) FROM daily", ""},

	{"running-extreme", "SELECT max(n) OVER (ORDER BY n) FROM daily", "OVER ()"},
	{"running-extreme", "SELECT min(sales) OVER (PARTITION BY category ORDER BY sales DESC) FROM products", "OVER (PARTITION BY category)"},
	{"", "SELECT max(n) OVER (ORDER BY day), max(n) OVER (ORDER BY n DESC), min(n) OVER (ORDER BY n) FROM daily", ""},

	{"rows-not-days", "SELECT sum(n) OVER (ORDER BY day ROWS 2 PRECEDING) FROM sparse", "RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND CURRENT ROW"},
	{"rows-not-days", "SELECT avg(n) OVER (ORDER BY month ROWS 1 PRECEDING) FROM monthly WHERE n <> 3", "INTERVAL 1 MONTH PRECEDING"},
	{"rows-not-days", "SELECT count(*) OVER (ORDER BY day ROWS 1 PRECEDING) FROM (FROM daily UNION ALL FROM daily)", "INTERVAL 1 DAY PRECEDING"},
	{"", "SELECT sum(n) OVER (ORDER BY day ROWS 2 PRECEDING) FROM daily", ""},
	{"", "SELECT sum(n) OVER (ORDER BY day DESC ROWS 2 PRECEDING) FROM daily", ""},
	{"", "SELECT sum(n) OVER (ORDER BY month ROWS 2 PRECEDING), sum(n) OVER (ORDER BY last_day(month) ROWS 2 PRECEDING) FROM monthly", ""},
	{"", "SELECT sum(n) OVER (ORDER BY day ROWS UNBOUNDED PRECEDING), sum(n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM sparse", ""},
	{"", "SELECT sum(n) OVER (ORDER BY day ROWS 30 PRECEDING) FROM sparse", ""},
	{"", "SELECT sum(n) OVER (ORDER BY day + INTERVAL (n) MINUTE ROWS 1 PRECEDING) FROM sparse", ""},

	{"null-order", "SELECT day, rank() OVER (ORDER BY x) FROM daily", "ORDER BY x NULLS LAST"},
	{"null-order", "SELECT day FROM daily ORDER BY x DESC", "ORDER BY x DESC NULLS LAST"},
	{"", "SELECT day, rank() OVER (ORDER BY x NULLS LAST), rank() OVER (ORDER BY n, x) FROM daily", ""},
	{"", "SELECT day, rank() OVER (ORDER BY x) FROM daily WHERE x IS NOT NULL", ""},

	{"frame-ignored", "SELECT rank() OVER (ORDER BY n ROWS 2 PRECEDING) FROM daily", "OVER (ORDER BY n)"},
	{"frame-ignored", "SELECT lag(n) OVER w, sum(n) OVER w FROM daily WINDOW w AS (ORDER BY day ROWS 1 PRECEDING)", "lag(n) OVER (ORDER BY day), sum(n) OVER w"},
	{"", "SELECT row_number() OVER (ORDER BY n ROWS UNBOUNDED PRECEDING) FROM daily", ""},

	{"alias-shadowed", "SELECT day, -n AS n, rank() OVER (ORDER BY n) FROM daily", "ORDER BY (-n)"},
	{"alias-shadowed", "SELECT day, rank() OVER (ORDER BY day) AS n FROM daily QUALIFY n = 1", "QUALIFY rank() OVER (ORDER BY day) = 1"},
	{"", "SELECT day, n * 2 AS n, rank() OVER (ORDER BY n) FROM daily", ""},
	{"", "SELECT day, -n AS n, rank() OVER (ORDER BY daily.n) FROM daily", ""},
	{"", "SELECT category, sum(sales) AS sales, rank() OVER (ORDER BY sum(sales)) FROM products GROUP BY category", ""},
	{"", "SELECT day, rank() OVER (ORDER BY n) AS n FROM daily", ""},

	{"filtered-first", "SELECT day, sum(n) OVER (ORDER BY day) FROM daily WHERE (day > '2024-01-02')", "FROM daily QUALIFY day > '2024-01-02'"},
	{"filtered-first", "SELECT day, lag(n) OVER (ORDER BY day) FROM daily WHERE n > 0 AND day > '2024-01-02' ORDER BY day", "WHERE n > 0 QUALIFY day > '2024-01-02' ORDER BY day"},
	{"filtered-first", "SELECT day, sum(sum(n)) OVER (ORDER BY day) t\nFROM daily -- all\nWHERE day > '2024-01-02'\nGROUP BY day QUALIFY t > 0 OR t < 0", "QUALIFY (t > 0 OR t < 0) AND day >"},
	{"", "SELECT day, sum(n) OVER (ORDER BY day) FROM daily WHERE day < '2024-01-03'", ""},
	{"", "SELECT day, sum(n) OVER (ORDER BY day) FROM daily WHERE n > 2", ""},
	{"", "SELECT day, rank() OVER (ORDER BY day), sum(n) OVER () FROM daily WHERE day > '2024-01-02'", ""},

	{"text-order", "SELECT v, rank() OVER (ORDER BY v) FROM (VALUES ('9'), ('10')) t(v)", "CAST(v AS BIGINT)"},
	{"text-order", "SELECT v, rank() OVER (ORDER BY v DESC) FROM (VALUES ('2023-1-2'), ('2023-1-10')) t(v)", "CAST(v AS DATE) DESC"},
	{"text-order", "SELECT v FROM (VALUES ('9.5'), ('10')) t(v) ORDER BY v", "CAST(v AS DOUBLE)"},
	{"", "SELECT v, rank() OVER (ORDER BY v) FROM (VALUES ('2023-01-02'), ('2023-01-10')) t(v)", ""},
	{"", "SELECT v, rank() OVER (ORDER BY v) FROM (VALUES ('09'), ('10')) t(v)", ""},
	{"", "SELECT v, rank() OVER (ORDER BY v) FROM (VALUES ('9'), ('10'), ('x')) t(v)", ""},
}

func codesOf(result cells.Result) string {
	var codes []string
	for _, warning := range result.Warnings {
		codes = append(codes, warning.Code)
	}
	return strings.Join(codes, " ")
}

func TestWarningsFireWhereTheTrapBites(t *testing.T) {
	runner := newRunner(t)
	for _, c := range warningCases {
		source := "SELECT 1 AS before_it;\n" + c.query
		result := runner.Run(t.Context(), cells.Request{Tables: traps, Source: source}).Results[1]
		if codesOf(result) != c.code || result.Error != nil {
			t.Errorf("%s\nwant %q, got %s %v", c.query, c.code, dump(result.Warnings), result.Error)
			continue
		}
		if c.code == "" {
			continue
		}
		warning := result.Warnings[0]
		t.Log(warning.Message)
		if warning.Line < 2 || (warning.Rewrite == nil) != (c.rewritten == "-") || (warning.RowCount == 0) != (c.code == "frame-ignored") {
			t.Errorf("%s\nlacks a place, rows or a rewrite: %s", c.query, dump(warning))
		} else if edit := warning.Rewrite; edit != nil {
			mended := source[:edit.Start] + edit.Text + source[edit.End:]
			after := runner.Run(t.Context(), cells.Request{Tables: traps, Source: mended}).Results[1]
			if !strings.Contains(mended, c.rewritten) || after.Verdict != cells.Same || len(after.Warnings) > 0 {
				t.Errorf("%s\nbecame %s\nwhich is %s, with %s", c.query, mended, after.Verdict, dump(after.Warnings))
			}
		}
	}
}

func TestAWarningNamesItsRows(t *testing.T) {
	result := only(t, newRunner(t), cells.Request{Tables: products, Engine: cells.Native, Source: warningCases[0].query})
	warning := result.Warnings[0]
	if !slices.Equal(warning.Rows, []int32{3, 4}) || !strings.Contains(warning.Message, "`Chair` and `Table` tie at `300`") || warning.Column != 17 {
		t.Errorf("got %s", dump(warning))
	}
}

func TestALargeResultComesBeforeItsWarnings(t *testing.T) {
	runner := newRunner(t)
	request := cells.Request{Source: "SELECT i, sum(i) OVER (ORDER BY i // 2) FROM range(30000) t(i)", Extras: cells.QuickExtras}
	if first := only(t, runner, request); !first.Pending || len(first.Warnings) > 0 || first.Lines[0].Lights != nil {
		t.Errorf("the first answer has extras: %s", dump(first.Warnings))
	}
	request.Extras, request.Page.Turn = cells.AllExtras, true
	if second := only(t, runner, request); second.Pending || codesOf(second) != "peers-in-total" || dump(second.Lines[2].Lights) != `{"1":{"position":2,"frame":[[0,4]]}}` {
		t.Errorf("the second answer has %s and %s", dump(second.Warnings), dump(second.Lines[2]))
	}
}
