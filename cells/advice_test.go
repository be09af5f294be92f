package cells_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

const adviceData = `from datetime import date
from pyspark.sql import Window
df = spark.createDataFrame([(1, "a", 5, 3, "9", date(2024, 1, 1), date(2024, 1, 1)), (2, "a", 5, None, "10", date(2024, 1, 2), date(2024, 2, 1)),
    (3, "a", 7, 1, "11", date(2024, 1, 5), date(2024, 6, 1))], "id int, g string, x int, y int, t string, d date, m date")
w = Window.partitionBy("g").orderBy("x")
`

func program(source string) cells.Request {
	above := cells.Cell{Language: cells.PySpark, Source: adviceData}
	if strings.Contains(source, "F.") {
		above.Source += "from pyspark.sql import functions as F"
	}
	return cells.Request{Language: cells.PySpark, Engine: cells.Native, Above: []cells.Cell{above}, Source: source}
}

func warningOf(result cells.Result, code string) *cells.Warning {
	if i := slices.IndexFunc(result.Warnings, func(w cells.Warning) bool { return w.Code == code }); i >= 0 {
		return &result.Warnings[i]
	}
	return nil
}

func TestWarningsMendPySpark(t *testing.T) {
	const by = `Window.partitionBy("g")`
	runner := newRunner(t)
	for _, c := range []struct{ code, call, mended string }{
		{"tie-order", `F.row_number().over(w)`, `F.row_number().over(w.orderBy("x", "id"))`},
		{"tie-order", `F.lag("id").over(window=` + by + `.orderBy(F.desc("x")))`, `F.lag("id").over(window=` + by + `.orderBy(F.desc("x"), "id"))`},
		{"peers-in-total", `F.sum("x").over(w) + F.rank().over(w)`, `F.sum("x").over(w.orderBy("x", "id").rowsBetween(Window.unboundedPreceding, Window.currentRow)) + F.rank().over(w)`},
		{"last-value-frame", `F.last("x").over((w))`, `F.last("x").over((w.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)))`},
		{"running-extreme", `F.max("x").over(w)`, `F.max("x").over(` + by + `)`},
		{"running-extreme", `F.max("x").over(Window.orderBy("x"))`, `F.max("x").over(Window.partitionBy())`},
		{"rows-not-days", `F.sum("x").over(` + by + `.orderBy("d").rowsBetween(-1, 0))`, `F.sum("x").over(` + by + `.orderBy(F.unix_date("d")).rangeBetween(-1, Window.currentRow))`},
		{"rows-not-days", `F.sum("x").over(w.orderBy("m").rowsBetween(-1, 0))`, `F.sum("x").over(w.orderBy(F.year("m") * 12 + F.month("m")).rangeBetween(-1, Window.currentRow))`},
		{"null-order", `F.rank().over(w.orderBy(F.desc("y")))`, `F.rank().over(w.orderBy(F.desc_nulls_last("y")))`},
		{"text-order", `F.rank().over(w.orderBy("t"))`, `F.rank().over(w.orderBy(F.col("t").cast("bigint")))`},
	} {
		inCell := func(call string) string { return "# é\ndf.withColumn('v', " + call + ").show()" }
		source := inCell(c.call)
		warning := warningOf(only(t, runner, program(source)), c.code)
		if warning == nil || warning.Rewrite == nil || !strings.HasPrefix(warning.Window, "Window.") {
			t.Errorf("%s: got %s", c.call, dump(warning))
			continue
		}
		edit := warning.Rewrite.Edit
		if got := source[:edit.Start] + edit.Text + source[edit.End:]; got != inCell(c.mended) {
			t.Errorf("%s: got %s", c.call, got)
		} else if after := only(t, runner, program(got)); after.Error != nil || warningOf(after, c.code) != nil {
			t.Errorf("%s: afterwards %s", c.call, dump(after))
		}
		if words := warning.Message + warning.Rewrite.Label; strings.Contains(words, "ORDER BY") || strings.Contains(words, "RANGE") || strings.Contains(words, "ROWS") {
			t.Errorf("%s speaks SQL: %s", c.call, words)
		}
	}
}

func TestPySparkIsRewrittenOnlyWhereThatIsSure(t *testing.T) {
	runner := newRunner(t)
	for source, window := range map[string]string{
		"def numbered(spec):\n  return F.row_number().over(spec)\ndf.select('id', numbered(w)).show()": `Window.partitionBy("g").orderBy("x", "id")`,
		// The query breaks the tie by id, which the DataFrame no longer has.
		"df.select(F.col('id').alias('k'), 'g', 'x').withColumn('n', F.row_number().over(w)).show()": "",
		"df.selectExpr('id', 'row_number() OVER (PARTITION BY g ORDER BY x)').show()":                "",
	} {
		if warning := warningOf(only(t, runner, program(source)), "tie-order"); warning == nil || warning.Rewrite != nil || warning.Window != window {
			t.Errorf("%s: got %s", source, dump(warning))
		}
	}
}

func TestARewriteImportsWhatItNeeds(t *testing.T) {
	const source = "from pyspark.sql.functions import rank\ndf.select('id', rank().over(w.orderBy('y'))).show()"
	warning := warningOf(only(t, newRunner(t), program(source)), "null-order")
	if want := "from pyspark.sql import functions as F\ndf.select('id', rank().over(w.orderBy(F.asc_nulls_first(\"y\"))"; warning.Rewrite == nil || warning.Rewrite.Text != want {
		t.Errorf("got %s", dump(warning))
	}
}

func TestExplanationsWritePySpark(t *testing.T) {
	runner := newRunner(t)
	for call, want := range map[string]string{
		`F.sum("x").over(w)`:                      `F.sum("x").over( Window.partitionBy("g") .orderBy(F.col("x")[.asc_nulls_first()])[ .rangeBetween( Window.unboundedPreceding, Window.currentRow)] )`,
		`F.count("*").over(Window.partitionBy())`: `F.count("*").over( Window.partitionBy()[ .rowsBetween( Window.unboundedPreceding, Window.unboundedFollowing)] )`,
		`F.lag("y", 2, 0).over(Window.orderBy(F.desc("x"), F.asc_nulls_last("y")))`: `F.lag("y", 2, 0).over( Window .orderBy(F.col("x").desc[_nulls_last](), F.col("y").asc_nulls_last()) )`,
		`F.last("y", True).over(w.orderBy(df.id * 2).rowsBetween(-2, 1))`:           `F.last("y", ignorenulls=True).over( Window.partitionBy("g") .orderBy((F.col("id") * 2)[.asc_nulls_first()]) .rowsBetween(-2, 1) )`,
		`F.collect_list("y").over(w.rangeBetween(1, Window.unboundedFollowing))`:    `F.collect_list("y").over( Window.partitionBy("g") .orderBy(F.col("x")[.asc_nulls_first()]) .rangeBetween(1, Window.unboundedFollowing) )`,
	} {
		request := program("df.select(" + call + ").show()")
		request.Ask = &cells.Ask{}
		result, got := only(t, runner, request), ""
		if result.Explanation == nil {
			t.Fatalf("%s: %s", call, dump(result))
		}
		for _, piece := range result.Explanation.Written {
			if piece.Implied {
				piece.Text = "[" + piece.Text + "]"
			}
			got += piece.Text
		}
		if got = strings.Join(strings.Fields(got), " "); got != want {
			t.Errorf("%s: got %s", call, got)
		}
	}
}
