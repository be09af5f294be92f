package e2e

import (
	"strings"
	"testing"
)

func TestShellTranslatesThereAndBack(t *testing.T) {
	const query = "SELECT name, rank() OVER (ORDER BY points) AS place FROM t ORDER BY name"
	const want = "name,place\nAda,2\nBo,3\nCy,1\n" // DuckDB puts the NULL last
	csv := "name,points\nAda,7\nBo,\nCy,3\n"
	program := shell(t, folderOf(t, map[string]string{"t.csv": csv}), query, "translate - --table t=t.csv")
	if program.status != 0 || !strings.Contains(program.stdout, `spark.table("t")`) || !strings.HasSuffix(program.stdout, "result.show()\n") {
		t.Fatalf("got %+v", program)
	}
	dir := folderOf(t, map[string]string{"t.csv": csv, "job.py": program.stdout})
	for _, dialect := range []string{"duckdb", "spark"} {
		script := shell(t, dir, "", "translate job.py --table t=t.csv --dialect "+dialect)
		if got := shell(t, dir, script.stdout, "run - --format csv --dialect "+dialect); got.stdout != want || got.status != 0 {
			t.Errorf("%+v\ngives %+v", script, got)
		}
	}
}

func TestShellSaysWhatHasNoTranslation(t *testing.T) {
	const start = "from pyspark.sql import SparkSession, functions as F\nspark = SparkSession.builder.getOrCreate()\n"
	dir := folderOf(t, map[string]string{
		"groups.sql": "SELECT sum(x) OVER (ORDER BY x GROUPS 1 PRECEDING) FROM t",
		"cast.sql":   "SELECT x::INT FROM t",
		"empty.sql":  "CREATE TABLE t (x INT)",
		"udf.py":     start + "spark.range(2).select(F.udf(lambda x: x, 'long')('id')).show()\n",
		"idle.py":    start,
		"many.py":    start + "for n in range(60):\n    spark.range(n).count()\n",
	})
	for file, want := range map[string]string{
		"groups.sql": "groups.sql:1:32: error: There is no PySpark translation of GROUPS",
		"cast.sql":   "--table NAME=FILE",
		"empty.sql":  "no query",
		"udf.py":     "udf.py:3:57: error: There is no SQL translation of a Python UDF",
		"idle.py":    "has no action",
		"many.py":    "more than 50 actions",
	} {
		if got := shell(t, dir, "", "translate "+file); got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s gives %+v, want %q", file, got, want)
		}
	}
}
