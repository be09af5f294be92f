package pyspark_test

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

// randomSteps each keep the columns a, b and c. One that sorts or keeps the order says so.
var randomSteps = []struct {
	code         string
	sorts, keeps bool
}{
	{code: `d.withColumn("X", F.col("Y") + 1)`, keeps: true},
	{code: `d.withColumn("X", F.lit(2).cast("long"))`, keeps: true},
	{code: `d.toDF("b", "c", "a").select("a", "b", "c")`, keeps: true},
	{code: `d.selectExpr("b AS a", "b", "a AS c")`, keeps: true},
	{code: `d.filter(F.col("X") != 2)`, keeps: true},
	{code: `d.filter("X < Y OR X IS NULL OR Y < 3")`, keeps: true},
	{code: `d.alias("t").filter("t.X IS NOT NULL")`, keeps: true},
	{code: `d.withColumn("k", F.col("X") * 2).drop("k").filter(F.col("k") < 7)`, keeps: true},
	{code: `d.withColumn("k", F.col("X") + 1).withColumn("m", F.col("k") * F.col("Y")).withColumn("n", F.col("m") - F.col("k")).selectExpr("a", "m AS b", "n AS c")`, keeps: true},
	{code: `d.withColumn("k", F.sum("X").over(Window.orderBy("Y"))).withColumn("m", F.max("k").over(Window.partitionBy("X"))).selectExpr("a", "k AS b", "m AS c")`},
	{code: `d.orderBy(F.desc("X"), "a", "b", "c")`, sorts: true},
	{code: `d.orderBy(F.col("X") * -1, "c", "b", "a").limit(7)`, sorts: true},
	{code: `d.orderBy("a", "b", "c").offset(1)`, sorts: true},
	{code: `d.withColumn("X", F.rank().over(Window.partitionBy("Y").orderBy("X")).cast("long"))`},
	{code: `d.withColumn("X", F.sum(F.count("*").over(Window.partitionBy("X"))).over(Window.orderBy("Y")))`},
	{code: `d.groupBy("a", "b").agg(F.sum("X").alias("c"))`},
	{code: `d.groupBy((F.col("X") % 2).alias("a")).agg(F.max("a").alias("b"), F.count("*").alias("c"))`},
	{code: `d.rollup("a", "b").agg(F.min("c").alias("c"))`},
	{code: `d.distinct()`},
	{code: `d.union(d.filter("X > 1"))`},
	{code: `d.exceptAll(d.filter("X = 1"))`},
	{code: `d.join(d.select("X").distinct(), "X", "full").select("a", "b", "c")`},
	{code: `d.alias("l").join(d.alias("r"), F.col("l.X") == F.col("r.Y"), "semi")`},
	{code: `d.withColumn("X", F.explode(F.array("X", "Y")))`},
	{code: `spark.sql("WITH step AS (SELECT * FROM {t}) SELECT a, b, X + 1 AS c FROM step", t=d)`},
}

var placeholder = regexp.MustCompile(`\b[XY]\b`)

// TestMergedStepsKeepTheirMeaning compares a chain as one query with the same steps run one at a time.
func TestMergedStepsKeepTheirMeaning(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		program, ordered := prelude+`whole = single = spark.createDataFrame([(i % 3, i % 4 or None, i * 7 % 5) for i in range(10)], ["a", "b", "c"])`, false
		for range 6 {
			step := randomSteps[random.IntN(len(randomSteps))]
			names := map[string]string{"X": string("abc"[random.IntN(3)]), "Y": string("abc"[random.IntN(3)])}
			code := placeholder.ReplaceAllStringFunc(step.code, func(letter string) string { return names[letter] })
			program += "\nstep = lambda d: " + code + "\nwhole, single = step(whole), step(single)\nsingle = spark.createDataFrame(single.collect(), single.schema)"
			ordered = step.sorts || ordered && step.keeps
		}
		program += "\nrows = lambda d: [str(row) for row in d.collect()]\n"
		if ordered {
			program += "assert rows(single) == rows(whole)"
		} else {
			program += "assert sorted(rows(single)) == sorted(rows(whole))"
		}
		if _, queries, err := runScript(t.Context(), program); err != nil {
			for _, last := range queries[max(len(queries)-1, 0):] {
				t.Log(last.SQL)
			}
			t.Fatalf("seed %d: %v\n%s", seed, err, program)
		}
	}
}
