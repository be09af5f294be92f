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
        case(text, lambda: spark.sql(text))


case("full", lambda: a.join(b, "k", "full"))
case("full, without its keys", lambda: b.join(a, a.k == b.k, "full").select("s", "t").limit(4))
case("text max", lambda: a.groupBy("k").agg(F.max("s")))
case("text first", lambda: a.groupBy("s").agg(F.first("s"), F.sum("i")))
case("text max_by", lambda: a.groupBy("k").agg(F.max_by("i", "s").alias("m")).where("m > 1").select("m"))
case("struct max", lambda: a.groupBy("k").agg(F.max(F.struct("i", "s")).i))
case("computed text", lambda: a.groupBy(F.col("k") % 3).agg(F.min(F.upper("s"))))
case("collect and max", lambda: a.groupBy("k").agg(F.collect_list("i"), F.max("s")))
case("median", lambda: a.groupBy("k").agg(F.median("i")))
case("pivot", lambda: a.groupBy("k").pivot("i", [1, 3]).sum("i"))
case("pivot of text", lambda: a.groupBy("k").pivot("i", [1, 3]).agg(F.first("s")))
case("null key", lambda: a.groupBy("k").count())
case("two keys", lambda: a.groupBy("s", "k").avg("i").withColumn("one", F.lit(1)))
case("long decimal", lambda: a.groupBy("k").agg(F.sum(F.col("i").cast("decimal(12,2)"))))
case("distinct", lambda: a.select("k").distinct())
case("dedupe", lambda: a.select("k", "i").dropDuplicates(["k"]))
case("dedupe of text", lambda: a.dropDuplicates(["k"]))
queries(
    "select k, max(s) from a group by k",
    "select min(s) m, k + 1 as n from a group by n -- a comment",
    "select k, first(s) from a group by all",
    "select k, sum(i) from a group by 1 having sum(i) > 1",
    "select k, collect_list(s) from a group by k",
    "select k, max(s) from a group by k order by k desc",
)
ranked = a.withColumn("r", F.rank().over(Window.orderBy(F.desc("i")))).withColumn("next", F.col("r") + 1).withColumn("j", F.col("i") * 2)
case("unused window", lambda: ranked.where("j > 2").select("j", "s"))
case("unused window under a group", lambda: ranked.groupBy("k").sum("j"))
case("window that a filter uses", lambda: ranked.where("next > 2").select("j"))
case("one of two windows", lambda: ranked.withColumn("n", F.count("*").over(Window.partitionBy("s"))).withColumn("m", F.col("n") + 1).limit(5).select("i", "m"))
case("renamed null key", lambda: a.groupBy("k").count().toDF("key", "n").withColumn("all", F.sum("n").over(Window.partitionBy())))
down, place = a.orderBy(F.desc("i")), F.monotonically_increasing_id().alias("m")
case("ids, then a filter", lambda: down.select("i", place).where("m > 2"))
case("ids, then a sort", lambda: down.select("i", place).orderBy("i"))
case("ids before any sort", lambda: a.select("s", "i", place).orderBy(F.desc("i")))
case("ids, then a group", lambda: down.select("i", place).groupBy("i").sum("m").orderBy("i"))
case("ids, then a join", lambda: down.select("k", place).join(b, "k").orderBy("m"))
case("ids of a hidden order", lambda: down.select("s").select("s", place).where("m > 2"))
case("ids as a window's order", lambda: down.select("i", F.row_number().over(Window.orderBy(F.monotonically_increasing_id()))).toDF("i", "n"))
case("random filter", lambda: down.where(F.rand(1) < 0.5))
case("random order", lambda: down.orderBy(F.rand(3)).limit(3))
case("random order and window", lambda: down.withColumn("r", F.rand(3)).withColumn("n", F.rank().over(Window.partitionBy("k").orderBy("r"))))
doubled = a.select((-F.col("i")).alias("i"), F.col("k").alias("i"))
case("sort by a doubled name", lambda: doubled.orderBy(F.desc("i")))
case("filter by a doubled name", lambda: doubled.where("i > 1"))
case("sort by a new doubled name", lambda: a.select(F.col("i").alias("x"), F.col("k").alias("x")).orderBy("x"))
queries("select distinct k from a", "select max(s) from a group by k % 3")
