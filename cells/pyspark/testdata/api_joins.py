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


case(lambda: df.join(other, "g").orderBy("id"))
case(lambda: df.join(other, "g", "left").orderBy("id"))
case(lambda: df.join(other, ["g"], "right").orderBy("name", "id"))
case(lambda: df.join(other, "g", "full").orderBy("g", "id"))
case(lambda: df.join(other, "g", "left").select(df.n, other.n, other.g, df["*"]).orderBy("id"))
case(lambda: df.join(other, df.g == other.g).drop(other.g).drop(df.n).orderBy("id"))
case(lambda: df.join(other, [df.g == other.g, df.id > other.n], "left_outer").withColumn("r", F.rank().over(Window.orderBy("id"))).filter("r < 5").select(df.n + other.n))
case(lambda: df.join(other, "g").select("n"))
case(lambda: df.alias("a").join(df.alias("b"), col("a.id") == col("b.id") + 1).select("a.id", "b.*").orderBy("a.id"))
case(lambda: df.alias("a").join(other.alias("b"), "g", "left").select("b.g", "a.g", "id").orderBy("id"))
case(lambda: df.alias("a").join(df.alias("b"), "id").join(df.alias("c"), "id").selectExpr("id", "a.x + b.x + c.x AS t").orderBy("id"))
case(lambda: df.join(df, df.id == df.id).count())
case(lambda: df.join(df.filter("id > 1"), "id").select(df.x))
case(lambda: df.join(df.groupBy("g").agg(F.max("x").alias("top")), "g").select(df.id, "top").orderBy("id"))
case(lambda: (lambda top: df.join(top, df.g == top.g).select(df.id, top.m).orderBy("id"))(df.groupBy("g").agg(F.max("x").alias("m"))))
case(lambda: df.join(F.broadcast(other), df.g == other.g, "semi").join(other, "n", "anti").orderBy("id"))
case(lambda: df.crossJoin(other.select("name")).orderBy("id", "name").limit(3))
case(lambda: df.join(other, how="left").count())
case(lambda: df.join(other, "name"))
case(lambda: df.join(other, "g", "sideways"))
case(lambda: df.select("g", "id").union(other.select("g", "n")).union(df.select("g", "x").limit(1)))
case(lambda: df.select("g").intersect(other.select("g")))
case(lambda: df.select("g").subtract(other.select("g")).orderBy("g"))
case(lambda: df.select("g").exceptAll(other.select("g")).orderBy("g"))
case(lambda: df.select("n").intersectAll(df.select("n")).orderBy("n"))
case(lambda: df.unionByName(other, allowMissingColumns=True))
case(lambda: df.unionByName(other))
case(lambda: df.union(other))
case(lambda: spark.range(3).join(spark.range(1, 9, 2), "id"))
case(lambda: df.unpivot("id", ["x", "n"], "k", "v").filter("id < 3"))
case(lambda: df.alias("s").join(other.alias("h"), "g", "left").select("h.g", col("s.g").alias("a"), col("g").alias("b"), "*").orderBy("s.id"))
