package spark_test

import (
	"context"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/spark"
	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
)

var scores = []cells.Table{{Name: "scores", CSV: "id,team,score,price\n1,a,10,1.25\n2,a,10,2.50\n3,a,,0.10\n4,b,7,\n5,b,7,3.33\n6,b,9,3.34\n"}}

func inSpark(sql string) cells.Request {
	return cells.Request{Dialect: cells.SparkDialect, Source: sql}
}

func inPySpark(code string) cells.Request {
	return cells.Request{Language: cells.PySpark, Source: "from pyspark.sql import functions as F, Window\n" + code}
}

func TestVerdictsBesideSpark(t *testing.T) {
	runner := runnerOn(t, sparktest.Address(t))
	above := []cells.Cell{
		{Source: "CREATE VIEW ranked(who, place) AS SELECT id, rank() OVER (ORDER BY score) FROM scores; CREATE TABLE odd AS SELECT TIME '09:30' AS at, 7::UBIGINT AS big"},
		{Source: "CREATE VIEW others AS SELECT id, sum(id) OVER (ORDER BY score RANGE UNBOUNDED PRECEDING EXCLUDE TIES) AS s FROM scores"},
		{Dialect: cells.SparkDialect, Source: "CREATE TEMP VIEW top AS SELECT * FROM ranked WHERE place < 4; CREATE TABLE spans AS SELECT INTERVAL 14 MONTH AS m, INTERVAL 2 DAY AS d"},
	}
	for _, c := range []struct {
		request cells.Request
		want    cells.Verdict
		says    string
	}{
		{cells.Request{Source: "SELECT id, rank() OVER w, sum(score) OVER w, avg(price) OVER w, sum(price) OVER w, score / 3 FROM scores WINDOW w AS (ORDER BY score)"}, cells.Same, "NULLS LAST"},
		{cells.Request{Source: "SELECT * FROM odd"}, cells.Same, "09:30:00"},
		{cells.Request{Source: "SELECT * FROM others"}, cells.Same, "native engine's rows for `others`"},
		{cells.Request{Source: "SELECT sum(id) OVER (ORDER BY score RANGE UNBOUNDED PRECEDING EXCLUDE TIES) FROM scores"}, cells.Single, "no Spark translation of EXCLUDE TIES"},
		{cells.Request{Source: "SELECT current_setting('threads')"}, cells.Rejected, "unsupported"},
		{inSpark("SELECT * FROM top"), cells.Same, `"engine":"Spark 4.`},
		{inSpark("SELECT *, typeof(m), typeof(d) FROM spans"), cells.Same, "interval month"},
		{inSpark("SELECT current_timezone(), sentences('A b.')"), cells.Single, `"UTC"`},
		{inSpark("SELECT nothing FROM scores"), cells.Rejected, "UNRESOLVED_COLUMN"},
		{inSpark("SELECT 1 / (id - 1) FROM scores"), cells.Rejected, "DIVIDE_BY_ZERO"},
		{inSpark("CREATE DATABASE never_made"), cells.Rejected, "error"},
		{inPySpark("spark.conf.set('spark.sql.ansi.enabled', 'false')\nscores.select(1 / (F.col('id') - 1)).show()"), cells.Same, "[null]"},
		{inPySpark("spark.createDataFrame([(1, 'a'), (2, None)], 'n int, s string').withColumn('r', F.rank().over(Window.orderBy('s'))).show()"), cells.Same, "on_spark"},
		{inPySpark("scores.select(F.udf(lambda x: x + 1, 'long')('id')).show()"), cells.Single, "Python function"},
	} {
		c.request.Tables, c.request.Above = scores, above
		if result := only(t, runner, c.request); result.Verdict != c.want || result.DuckDB != nil || !strings.Contains(describe(result), c.says) {
			t.Errorf("%s\nwant %s and %q, got %s", c.request.Source, c.want, c.says, describe(result))
		}
	}
}

// meddling is real Spark, with each query changed on its way.
type meddling struct {
	*spark.Client
	change func(*cells.SparkQuery)
}

func (m meddling) Run(ctx context.Context, query cells.SparkQuery) (cells.Answer, error) {
	m.change(&query)
	return m.Client.Run(ctx, query)
}

func TestTiesAreProvedAndDifferencesShown(t *testing.T) {
	address := sparktest.Address(t)
	runner, client := runnerOn(t, address), connect(t, address)
	check := func(request cells.Request, want cells.Verdict, says string) {
		t.Helper()
		request.Tables = scores
		if result := only(t, runner, request); result.Verdict != want || !strings.Contains(describe(result), says) {
			t.Errorf("%s\nwant %s and %q, got %s", request.Source, want, says, describe(result))
		}
	}
	runner.WithSpark(meddling{client, func(query *cells.SparkQuery) { // a cluster may hand on rows in any order
		query.Relations[0].Table = query.Relations[0].Table.Take([]int32{5, 4, 3, 2, 1, 0})
	}})
	for _, sql := range []string{
		"SELECT id, row_number() OVER w, lag(id) OVER w, first_value(id) OVER w FROM scores WINDOW w AS (PARTITION BY team ORDER BY score)",
		"SELECT id, last_value(id) OVER (PARTITION BY team) FROM scores",
		"SELECT id FROM scores ORDER BY team LIMIT 1",
	} {
		check(cells.Request{Source: sql}, cells.Ties, "Both are right")
		check(inSpark(sql), cells.Ties, "Both are right")
	}
	check(inPySpark("scores.withColumn('n', F.row_number().over(Window.partitionBy('team').orderBy('score'))).show()"), cells.Ties, "Both are right")
	check(inSpark("SELECT id, last_value(id) OVER (ORDER BY score) FROM scores"), cells.Unproven, "Spark has no way")

	runner.WithSpark(meddling{client, func(query *cells.SparkQuery) { query.SQL = strings.ReplaceAll(query.SQL, "dense_rank", "rank") }})
	check(cells.Request{Source: "SELECT id, dense_rank() OVER (ORDER BY score) AS r FROM scores"}, cells.Differ, "on Spark.")
	check(inSpark("SELECT id, dense_rank() OVER (ORDER BY score) AS r, row_number() OVER (ORDER BY score) FROM scores"), cells.Differ, "on Spark.")
}
