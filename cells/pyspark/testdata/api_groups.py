import datetime as dt
from decimal import Decimal
from pyspark.sql import Row, SparkSession, Window, functions as F, types as T
from pyspark.sql.functions import col, lit

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(3, "b", 7.5, 2), (1, "a", 2.5, None), (4, "a", None, 5), (2, "b", 1.0, 5), (5, None, 4.0, 1)], "id int, g string, x double, n long")
other = spark.createDataFrame([("a", "Ann", 1), ("c", "Cy", 2)], ["g", "name", "n"])
w = Window.partitionBy("g").orderBy("id")


def case(make):
    """Print what a step gives, or the class and condition of its error."""
    try:
        got = make()
        print((got.dtypes, [tuple(row) for row in got.collect()]) if hasattr(got, "collect") else got)
    except Exception as e:
        print(type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")


case(lambda: df.groupBy("g").agg({"x": "avg"}).orderBy("g"))
case(lambda: df.groupBy("g").sum().orderBy("g"))
case(lambda: df.groupBy("g").max("x", "n").orderBy("g"))
case(lambda: df.groupBy("g").count().filter("count > 1").orderBy(F.desc("count"), "g"))
case(lambda: df.groupBy("g").agg(F.sum("x").alias("x")).filter("x > 3").orderBy("x"))
case(lambda: df.groupBy("g").agg(F.min("id")).orderBy(F.sum("x").desc()))
case(lambda: df.groupBy((df.id % 2).alias("odd")).agg(F.countDistinct("g"), F.mean("x"), F.count("*"), F.sum_distinct("n")).orderBy("odd"))
case(lambda: df.groupBy(lit(7)).count())
case(lambda: df.groupBy("g").agg(F.sum("x").alias("s"), F.rank().over(Window.orderBy(F.sum("x"))).alias("r")).filter("r > 1"))
case(lambda: df.agg(F.max("x"), F.first("n", ignorenulls=True)).select("max(x)"))
case(lambda: df.groupBy().sum("g"))
case(lambda: df.groupBy("g").agg(df.x))
case(lambda: df.rollup("g").count().orderBy("count", "g"))
case(lambda: df.cube("g", "n").agg(F.sum("id").alias("s"), F.grouping("g")).filter("s > 5").orderBy("s", "g", "n"))
case(lambda: df.groupBy("n").pivot("g").count().orderBy("n"))
case(lambda: df.groupBy("n").pivot("g", ["a", "b"]).agg(F.sum("x"), F.count("x").alias("c")).orderBy("n"))
case(lambda: df.groupBy("n").pivot("g", ["a"]).agg(F.collect_list("id")).orderBy("n"))
case(lambda: df.describe())
case(lambda: df.summary("count", "50%", "max"))
case(lambda: (df.approxQuantile(["id", "x"], [0.25, 0.5], 0), round(df.corr("id", "x"), 9), round(df.stat.cov("id", "n"), 9)))
case(lambda: df.fillna(0))
case(lambda: df.na.fill({"g": "?", "n": 2.7}))
case(lambda: df.fillna("?").fillna(9, subset=["n"]).schema)
case(lambda: df.dropna())
case(lambda: df.na.drop(thresh=2, subset=["g", "x"]))
case(lambda: df.dropna(how="all", subset="g"))
case(lambda: df.replace("a", "z").replace([5, 1], [50, None], "n"))
case(lambda: df.na.replace({2.5: 0.5}))
