from pyspark.sql import SparkSession, Window, functions as F

spark = SparkSession.builder.getOrCreate()
a = spark.createDataFrame([(3, "p", 1), (1, "z", 2), (None, "n", 3), (2, "c", 4), (1, "c", 5), (7, None, 6)], "k int, s string, i int")
b = spark.createDataFrame([(2, "x"), (9, "w"), (1, "y"), (3, "v"), (0, "u")], "k int, t string")
a.createOrReplaceTempView("a")


def case(name, make):
    try:
        df = make()
        print(name, df.dtypes, [tuple(row) for row in df.collect()])
    except Exception as e:
        print(name, type(e).__name__, e.getCondition())


def queries(*texts):
    for text in texts:
        case(text, lambda: spark.sql(text) if text.startswith(("select", "with")) else (spark.sql(text), b.limit(0))[1])


queries(
    "select * from a pivot (sum(i) for s in ('p', 'c' as see, null)) order by k",
    "select * from (select k, s from a) x pivot (count(*) for k in (1)) order by s",
    "select * from (select s, i from a) pivot (sum(i), max(i) as top for s in ('c', 'q'))",
    "select * from a pivot (sum(i) for s in ('c')) p",
    "select k, c from a t pivot (sum(t.i) for s in ('c')) order by 1, 2",
    "with x as (select k, i from a), y as (select * from x pivot (sum(i) for k in (1 one, 2 two, -1))) select * from y",
    "select * from (select cast(k as string) k, i from a) pivot (sum(i) for k in (1, 2))",
    "select * from a pivot (sum(nope) for s in ('p'))",
    "select * from a pivot (sum(i) for nope in ('p'))",
    "select * from a pivot (i for s in ('p'))",
    "select * from a pivot (sum(i) for s in 'p')",
    "select * from a unpivot (v for n in (k, i as eye))",
    "select * from a unpivot include nulls (v for n in (k, i)) u where u.s = 'n'",
    "select * from a unpivot (v for n in (k, s))",
    "select * from (select * from a unpivot (v for n in (k, i))) pivot (sum(v) for n in ('k', 'i')) order by s",
    "create global temp view g as select k from a where k > 2",
    "create global temporary view g as select 1",
    "select g.k from global_temp.g",
    "select * from g",
    "select * from global_temp.nope",
    "create or replace global temp view a as select 5 as five",
    "select five, k from global_temp.a cross join a where k = 7",
)
s = a.select("i", F.when(a.k > 1, F.struct("k", F.struct("s", "i").alias("inner"))).alias("v"))
v = F.col("v")
case("replace", lambda: s.withColumn("v", v.withField("K", F.lit("new"))))
case("chain", lambda: s.withColumn("v", v.withField("x", v.k + 1).withField("inner.y", F.col("i")).dropFields("k", "inner.s", "nope")))
case("read back", lambda: s.select(v.withField("x", F.lit(1)).x.alias("x")))
case("in an aggregate", lambda: s.agg(F.max(v.dropFields("inner")).alias("m")))
case("drop all", lambda: s.withColumn("v", v.dropFields("k", "inner")))
case("no struct", lambda: s.withColumn("v", F.col("i").withField("x", F.lit(1))))
case("no outer field", lambda: s.withColumn("v", v.withField("x.y", F.lit(1))))
n = spark.range(30)
case("sample", lambda: n.sample(0.3, 5))
case("sample between filters", lambda: n.where("id % 2 = 0").sample(fraction=0.6, seed=1).where("id > 6"))
case("sample twice", lambda: n.sample(0.7, 1).sample(0.5, 2))
case("sample of a sort", lambda: n.orderBy(F.desc("id")).sample(0.3, 9))
case("sample and window", lambda: n.sample(0.2, 4).withColumn("p", F.lag("id").over(Window.orderBy("id"))))
case("too much", lambda: n.sample(1.5, 1))
case("sampleBy", lambda: a.stat.sampleBy("s", {"c": 0.5, "p": 1.0}, 3))
for part in a.randomSplit([1.0, 2.0, 1.0], 24):
    case("part", lambda: part)
print(sum(part.count() for part in n.randomSplit([0.5, 0.5])))
t = a.select("s", F.timestamp_seconds(F.col("k") * 60).alias("t"), F.lit("u").alias("u"))
for gap in "1 minute", "59 seconds":
    t.groupBy("u", F.session_window("t", gap).alias("w")).count().orderBy("w").show(truncate=False)
t.groupBy("u", F.session_window("t", "1 hour")).count().printSchema()
print(a.rdd.map(lambda r: (r.k, r.i)).reduceByKey(max).mapValues(str).collect(), b.rdd.keys().collect(), b.rdd.values().collect())
spark.catalog.dropGlobalTempView("g")
spark.catalog.dropGlobalTempView("a")
