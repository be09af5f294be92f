package crosscheck

import (
	"cmp"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/table"
)

// defect is a section of docs/duckdb-defects.md.
type defect struct {
	name          string
	sql           string        // over defectTable
	right, duckDB string        // the rows, or the start of the error
	verdict       cells.Verdict // if not Differ; with Same, the native engine follows DuckDB
	sometimes     bool          // DuckDB is right on most runs

	// A generated query's wrong answer is put down to the defect if one of its calls is
	// exposed to it, and the complaint of brute force matches the symptom.
	exposes func(*call) bool
	symptom *regexp.Regexp
}

const defectTable = "CREATE TABLE t AS FROM (VALUES (1, 30), (2, NULL), (3, 10)) v(id, x)"

var (
	wrongRows = regexp.MustCompile(`^column \d|^\d+ rows of`)
	notFinite = regexp.MustCompile(`is (NaN|[+-]Inf|\[.*NaN.*\]), want .*(NaN|Inf)`)
)

var defects = []defect{
	{
		name:  "A named window in the final ORDER BY",
		sql:   "SELECT id FROM t WINDOW w AS (ORDER BY x) ORDER BY rank() OVER w",
		right: "3 1 2", duckDB: `window "w" does not exist`, verdict: cells.Single,
	},
	{
		name:  "A subquery as the key of a RANGE frame",
		sql:   "SELECT count(*) OVER (ORDER BY (SELECT id) RANGE 1 PRECEDING) FROM t ORDER BY id",
		right: "1 2 2", duckDB: "Cannot copy BoundSubqueryExpression", verdict: cells.Single,
	},
	{
		name:  "A lambda's parameter as a struct's field",
		sql:   "SELECT list_transform([id], lambda x: {v: x})[1].v FROM t ORDER BY id",
		right: "1 2 3", duckDB: "30 NULL 10",
	},
	{
		name:  "row_number with its own ORDER BY over an empty window",
		sql:   "SELECT row_number(ORDER BY x) OVER () FROM t ORDER BY id",
		right: "2 3 1", duckDB: "1 2 3",
		exposes: func(c *call) bool {
			return c.name == "row_number" && c.order != nil && len(c.over.partition)+len(c.over.order) == 0
		},
		symptom: wrongRows,
	},
	{
		name:  "lag and lead with their own ORDER BY and IGNORE NULLS",
		sql:   "SELECT lag(x ORDER BY id IGNORE NULLS) OVER () FROM t ORDER BY id",
		right: "NULL 30 30", duckDB: "NULL 30 10",
		exposes: func(c *call) bool { return c.is(frameless) && c.order != nil && c.nulls == " IGNORE NULLS" },
		symptom: wrongRows,
	},
	{
		name:  "A month and 30 days in one query",
		sql:   "SELECT count(*) OVER (ORDER BY DATE '2024-02-01' + x RANGE BETWEEN INTERVAL 1 MONTH FOLLOWING AND INTERVAL 30 DAYS FOLLOWING) FROM (VALUES (0), (30)) v(x) ORDER BY x",
		right: "1 0", duckDB: "0 0",
		exposes: func(c *call) bool {
			return c.over != nil && strings.Contains(c.over.frame.sql(), "(1) MONTH") && strings.Contains(c.over.frame.sql(), "(30) DAY")
		},
		symptom: wrongRows,
	},
	{
		name:  "RANGE from UNBOUNDED PRECEDING to 0 PRECEDING",
		sql:   "SELECT count(*) OVER (ORDER BY k RANGE BETWEEN UNBOUNDED PRECEDING AND 0 PRECEDING) FROM (VALUES (1), (1), (1)) v(k)",
		right: "3 3 3", duckDB: "1 1 1", sometimes: true,
		exposes: func(c *call) bool {
			if c.over == nil || !strings.HasPrefix(c.over.frame.sql(), " RANGE BETWEEN UNBOUNDED PRECEDING") || c.over.frame.end.side >= 0 {
				return false
			}
			times := c.over.frame.end.offset.perRow
			return times != nil && slices.ContainsFunc(times.values, func(v value) bool { return order(v, whole(0)) == 0 })
		},
		symptom: wrongRows,
	},
	{
		name:  "Overflow in a frame that the function ignores",
		sql:   "SELECT rank() OVER (ORDER BY x RANGE BETWEEN CURRENT ROW AND 2147483647 FOLLOWING) FROM t ORDER BY id",
		right: "2 3 1", duckDB: "Overflow in addition",
		exposes: func(c *call) bool {
			return c.is(frameless) && c.order == nil && c.over.frame != nil && c.over.frame.unit == "RANGE" &&
				len(c.over.order) == 1 && c.over.order[0].extreme && c.over.order[0].typ.IsInteger()
		},
		symptom: overflowed,
	},
	{
		name:  "A moving quantile over NaN",
		sql:   "SELECT median(if(range % 3 = 0, 'nan'::DOUBLE, range)) OVER (ORDER BY range ROWS 5 PRECEDING) FROM range(6)",
		right: "nan nan 2.0 nan 4.0 4.5", duckDB: "std::exception",
		exposes: func(c *call) bool {
			return (c.name == "median" || c.percents != nil) && c.over != nil &&
				slices.ContainsFunc(c.args[0].values, func(v value) bool { number, _ := v.(float64); return math.IsNaN(number) })
		},
		symptom: regexp.MustCompile(`^std::exception`),
	},
	{
		name:  "A FLOAT quantile beside an infinity",
		sql:   "SELECT median('inf'::FLOAT) FROM t WHERE id < 3",
		right: "inf", duckDB: "nan",
		exposes: func(c *call) bool {
			return slices.Contains(c.takes, between) && c.args[0].extreme && c.args[0].typ.Kind == table.Float
		},
		symptom: notFinite,
	},
	{
		name:  "Covariance with an infinity",
		sql:   "SELECT covar_pop(id, if(id = 3, 'inf'::DOUBLE, 0)) FROM t",
		right: "nan", duckDB: "inf",
		exposes: func(c *call) bool {
			return len(c.takes) == 2 && c.takes[0] == moments && (c.args[0].extreme || c.args[1].extreme)
		},
		symptom: notFinite,
	},
	{
		name:  "The mean of intervals",
		sql:   "SELECT avg(to_microseconds(if(id = 1, 2, 0))) FROM t",
		right: "00:00:00", duckDB: "00:00:00.000002", verdict: cells.Same,
	},
}

func (q query) exposedTo() []defect {
	return kept(defects, func(d defect) bool { return d.exposes != nil && slices.ContainsFunc(q.calls, d.exposes) })
}

// A case fails once DuckDB mends its defect, which should then leave this list and the docs.
func TestDuckDBStillHasItsDefects(t *testing.T) {
	db := startDuckDB(t)
	created, err := engine.Exec(t.Context(), engine.Catalog{}, defectTable)
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/duckdb-defects.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range defects {
		t.Run(d.name, func(t *testing.T) {
			theirs, err := runDuckDB(t, db, created.Catalog, d.sql)
			for try := 0; d.sometimes && shown(theirs, err) != d.duckDB && try < 5000; try++ {
				theirs, err = runDuckDB(t, db, created.Catalog, d.sql)
			}
			if got := shown(theirs, err); got != d.duckDB && (err == nil || !strings.HasPrefix(got, d.duckDB)) {
				t.Errorf("DuckDB gives %s, no longer %s; the right answer is %s", got, d.duckDB, d.right)
			}
			want := d.right
			if d.verdict == cells.Same {
				want = d.duckDB
			}
			if got := shown(runNative(t, created.Catalog, d.sql, 0)); got != want {
				t.Errorf("the native engine gives %s, want %s", got, want)
			}
			if got, _ := judge(t, cells.NewRunner(db), defectTable, d.sql); !d.sometimes && got != string(cmp.Or(d.verdict, cells.Differ)) {
				t.Errorf("the verdict is %s", got)
			}
			if !strings.Contains(string(page), "## "+d.name+"\n") || !strings.Contains(string(page), d.sql) {
				t.Error("docs/duckdb-defects.md lacks this heading or this query")
			}
		})
	}
}

func shown(result *table.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	// The sign of a NaN depends on the processor.
	return strings.ReplaceAll(strings.Join(mapped(upTo(result.Len()), result.Columns[0].String), " "), "-nan", "nan")
}
