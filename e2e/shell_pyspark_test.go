package e2e

import (
	"strings"
	"testing"
)

const job = `from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 2), ("a", None), ("b", 5)], ["k", "v"])
print("rows:", df.count())
df.withColumn("r", F.rank().over(Window.partitionBy("k").orderBy("v"))).orderBy("k", "r").show()
`

// jobPrints is what real PySpark prints for job.
const jobPrints = `rows: 3
+---+----+---+
|  k|   v|  r|
+---+----+---+
|  a|NULL|  1|
|  a|   2|  2|
|  b|   5|  1|
+---+----+---+

`

func TestShellRunsAProgram(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"job.py":       job,
		"unordered.py": job + `df.select(F.row_number().over(Window.partitionBy("k"))).show()`,
		"zero.py":      job + "1 / 0",
	})
	for file, class := range map[string]string{"job.py": "", "unordered.py": "AnalysisException: ", "zero.py": "ZeroDivisionError: "} {
		got := shell(t, dir, "", "run "+file)
		lines := strings.Split(strings.TrimSpace(got.stderr), "\n")
		if got.stdout != jobPrints || !strings.Contains(got.stderr, file+":5: same") ||
			!strings.HasPrefix(lines[len(lines)-1], class) || got.status != min(len(class), 2) {
			t.Errorf("%s: %+v", file, got)
		}
	}
}

func TestShellDialectDecidesWhereNullsSort(t *testing.T) {
	const query = "SELECT x FROM (VALUES (1), (NULL)) t(x) ORDER BY x"
	for dialect, want := range map[string]string{"duckdb": "x\n1\n\n", "spark": "x\n\n1\n"} {
		if got := shell(t, t.TempDir(), query, "run - --format csv --dialect "+dialect); got.stdout != want || got.status != 0 {
			t.Errorf("%s: %+v", dialect, got)
		}
	}
}

func TestShellNotebookRunsSQLFormsAndProgramsThatHaveNone(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"both.md": "```sql\nSELECT 'in SQL' AS form\n```\n\n```python\nword = 'alone'\nprint('in Python')\n```\n\nThen:\n\n```python\nprint(word)\n```\n",
	})
	if got := shell(t, dir, "", "run both.md --format csv"); strings.Join(strings.Fields(got.stdout), " ") != "form in SQL alone" || got.status != 0 {
		t.Errorf("%+v", got)
	}
}
