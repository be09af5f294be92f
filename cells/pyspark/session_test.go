package pyspark_test

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

const prelude = `from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "a", 2.5, 1), (2, "a", 4.0, 1)], "id int, g string, x double, n long")
w = Window.partitionBy("g").orderBy("id")
by_time = Window.partitionBy("g").orderBy(F.col("id").cast("long"))
`

func TestExplainHasSparksCounts(t *testing.T) {
	for _, line := range strings.Split(strings.TrimSpace(read(t, "testdata/plans.txt")), "\n")[1:] {
		want, program := line[:len("1 1 1")], line[len("1 1 1 "):]
		plan, _, err := runScript(t.Context(), prelude+program+".explain()")
		count := func(operator string) int {
			return len(regexp.MustCompile(`(?m)(^|- )`+operator+" ").FindAllString(plan, -1))
		}
		if got := fmt.Sprint(count("Window"), count("Sort"), count("Exchange")); got != want || err != nil {
			t.Errorf("%s: got %s, want %s (%v)\n%s", program, got, want, err, plan)
		}
	}
}

func TestExplainMovesAFilterOnPartitionKeysDown(t *testing.T) {
	plan, _, err := runScript(t.Context(), prelude+`df.withColumn("k", F.rank().over(w)).filter((F.col("g") == "a") & (F.col("k") <= 2)).explain()`)
	inSpark := regexp.MustCompile(`(?s)Filter k <= 2\n.*Window .*WindowGroupLimit.*Exchange.*WindowGroupLimit.*Filter g = 'a'\n.*Scan`)
	if err != nil || !inSpark.MatchString(plan) {
		t.Error(plan, err)
	}
}

func TestQueriesReadAsWritten(t *testing.T) {
	for program, want := range map[string]string{
		`df.filter(df.x > 1).withColumn("a", F.rank().over(w)).withColumn("b", F.lag("x").over(w)).orderBy(F.desc("a"))`: `
SELECT *, rank() OVER w AS a, lag(x) OVER w AS b
FROM df
WHERE x > 1
WINDOW w AS (PARTITION BY g ORDER BY id)
ORDER BY a DESC`,
		`df.withColumn("s", F.sum("x").over(w.rowsBetween(-2, 0))).orderBy("s").filter("s > 1").drop("s")`: `
WITH windowed AS (
  SELECT *,
         sum(x) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS s
  FROM df
)
SELECT * EXCEPT (s)
FROM windowed
WHERE s > 1
ORDER BY s`,
		`df.select(F.sum(F.lag("x").over(w)).over(w).alias("s"))`: `
WITH windowed AS (
  SELECT *, lag(x) OVER (PARTITION BY g ORDER BY id) AS lag_1
  FROM df
)
SELECT sum(lag_1) OVER (PARTITION BY g ORDER BY id) AS s
FROM windowed`,
		`df.alias("a").join(df.alias("b"), "id").groupBy("a.g").count().filter("count > 1")`: `
SELECT a.g, count(*) AS count
FROM df AS a
JOIN df AS b ON a.id = b.id
GROUP BY a.g
HAVING count(*) > 1`,
	} {
		_, queries, err := runScript(t.Context(), prelude+program+".show()")
		if err != nil {
			t.Errorf("%s: %v", program, err)
		} else if got := queries[0].SQL; got != want[1:] {
			t.Errorf("%s:\n%s", program, got)
		}
	}
}

func TestErrorsPointAtTheirCause(t *testing.T) {
	for _, c := range []struct {
		program, place, class string
		kind                  diag.Kind
	}{
		{`df.limit(3).select("nope").show()`, `select("nope")`, "AnalysisException", diag.Invalid},
		{`df.select(df.id / (df.n - 1)).show()`, `df.id / (df.n - 1)`, "ArithmeticException", diag.Invalid},
		{`spark.sql("SELECT nope FROM range(2)")`, `nope`, "AnalysisException", diag.Invalid},
		{`df.select(F.udf(lambda v: v.nope)("id")).show()`, `F.udf(lambda v: v.nope)("id")`, "PythonException", diag.Invalid},
		{`df.select(F.udf(lambda v: df.count())("id")).show()`, `F.udf(lambda v: df.count())("id")`, "PythonException", diag.Invalid},
		{"try:\n  df.plot\nexcept Exception:\n  pass", `df.plot`, "", diag.Unsupported},
		{`df.toPandas()`, `df.toPandas`, "", diag.Unsupported},
		{`spark.read.orc("x")`, `spark.read.orc`, "", diag.Unsupported},
		{`spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")`, `spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")`, "", diag.Unsupported},
		{"c = df.x\nfor i in range(99):\n  c = c + c", `c + c`, "", diag.Limit},
	} {
		_, _, err := runScript(t.Context(), prelude+c.program)
		fault, ok := errors.AsType[*diag.Error](err)
		if !ok || fault.Kind != c.kind || fault.Class != c.class || fault.Span.Text(prelude+c.program) != c.place {
			t.Errorf("%s: got %#v", c.program, err)
		}
	}
}

func TestCellsShareViewsAndTables(t *testing.T) {
	var queries []pyspark.Query
	session := pyspark.New(t.Context(), native(t.Context(), &queries))
	defer session.Close()
	var catalog engine.Catalog
	sql := func(script string) *table.Table {
		result, err := engine.Exec(t.Context(), catalog, script)
		if err != nil {
			t.Fatal(script, err)
		}
		catalog = result.Catalog
		return result.Table
	}
	python := func(source string) string {
		var stdout strings.Builder
		var err error
		if catalog, err = session.Run(pyspark.Cell{Source: source, Catalog: catalog, Stdout: &stdout, Notebook: true}); err != nil {
			t.Fatal(source, err)
		}
		return stdout.String()
	}
	sql("CREATE TABLE sales AS SELECT * FROM (VALUES (1), (2)) t(n)")
	python(`from pyspark.sql import functions as F
sales.withColumn("n", F.udf(lambda n: n * 10, "int")("n")).createOrReplaceTempView("sales")
spark.range(3).createOrReplaceTempView("ids")`)
	if got := sql("SELECT sum(n) + (SELECT count(*) FROM ids) FROM sales").Columns[0].String(0); got != "33" {
		t.Errorf("SQL read %s from the views, want 33", got)
	}
	sql("CREATE OR REPLACE VIEW ids AS SELECT 7 AS id")
	if got := python(`print(ids.first().id, spark.table("sales").collect())`); got != "7 [Row(n=10), Row(n=20)]\n" {
		t.Errorf("PySpark read %s", got)
	}
	if got := python("ids"); got != "+---+\n| id|\n+---+\n|  7|\n+---+\n\n" {
		t.Errorf("the last expression showed as\n%s", got)
	}
}

func benchmark(b *testing.B, program string, sizes ...int) {
	b.Helper()
	for _, n := range sizes {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := runScript(b.Context(), prelude+fmt.Sprintf(program, n)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// chains are the arguments of the withColumn call that is step i of a chain.
var chains = []struct{ name, step string }{
	{"Independent", `f'c{i+1}', F.lag('x', i).over(w)`},
	{"Dependent", `f'c{i+1}', F.col(f'c{i}') + 1`},
	{"DependentWindows", `f'c{i+1}', F.lag(f'c{i}').over(w)`},
	{"Replacing", `'x', F.col('x') + i`},
}

func chain(step string) string {
	return "df = df.withColumn('c0', F.col('x'))\nfor i in range(%d):\n  df = df.withColumn(" + step + ")\ndf.show()"
}

func BenchmarkChain(b *testing.B) {
	for _, c := range chains {
		b.Run(c.name, func(b *testing.B) { benchmark(b, chain(c.step), 20, 200, 2000) })
	}
}

func TestLongChains(t *testing.T) {
	for step, want := range map[string]string{
		chains[0].step: "[2.5, 4.0, None] [None, 2.5, None]",
		chains[1].step: "[3.5, 5.0, 202.5] [4.5, 6.0, 204.0]",
	} {
		program := strings.TrimSuffix(fmt.Sprintf(chain(step), 200), "df.show()") +
			"a, b = df.collect()\nprint([a.c1, b.c1, a.c200], [a.c2, b.c2, b.c200])"
		if got, _, err := runScript(t.Context(), prelude+program); err != nil || got != want+"\n" {
			t.Errorf("%s: got %s (%v)", step, got, err)
		}
	}
}

func TestBranchesOfAChainKeepTheirOwnColumns(t *testing.T) {
	got, _, err := runScript(t.Context(), prelude+`
stem = df.select("id").withColumn("a", df.id + 1)
left, right = stem.withColumn("b", F.col("a") * 2), stem.withColumn("c", F.col("a") * 3)
print(stem.withColumn("B", F.lit(0)).first(), left.withColumn("c", F.col("B") + 1).first(), right.withColumn("A", F.col("c")).first())`)
	if want := "Row(id=1, a=2, B=0) Row(id=1, a=2, b=4, c=5) Row(id=1, A=6, c=6)\n"; err != nil || got != want {
		t.Errorf("got %s (%v)", got, err)
	}
}

func BenchmarkUDF(b *testing.B) {
	benchmark(b, "spark.range(%d).select(F.sum(F.udf(lambda v: v * 2 + 1, 'long')('id'))).show()", 10_000, 100_000, 1_000_000)
}

func BenchmarkSmallCell(b *testing.B) {
	benchmark(b, "df.withColumn('r', F.rank().over(w)).withColumn('s', F.sum('x').over(w.rowsBetween(-%d, 0))).filter('r <= 2').show()", 2)
}
