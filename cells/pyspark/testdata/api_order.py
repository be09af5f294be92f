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


case(lambda: df.orderBy(F.desc("x")).select("id"))
case(lambda: df.select("id").orderBy("x"))
case(lambda: df.select("id").filter(df.x > 2))
case(lambda: df.orderBy("x").withColumn("x", -col("x")).withColumn("y", col("x") + 1).filter("id > 1").drop("x"))
case(lambda: df.orderBy(col("id") * -1).limit(3).filter("id > 3").select((col("id") + 1).alias("id")))
case(lambda: df.orderBy("g", "id", ascending=[False, True]).offset(1).limit(3).offset(1))
case(lambda: df.orderBy(-1))
case(lambda: df.orderBy(lit(1)))
case(lambda: df.withColumn("r", F.row_number().over(w)).orderBy("r", "id").drop("r"))
case(lambda: df.select(df.id.alias("x"), df.x.alias("id")).orderBy(col("id") + 1))
case(lambda: df.select("id", "id", "g").orderBy("id"))
case(lambda: df.orderBy(F.desc("id")).dropDuplicates(["g"]).orderBy("g"))
case(lambda: df.select("id", "n").dropDuplicates(["n"]).orderBy("n"))
case(lambda: df.select("n").distinct().orderBy(F.desc_nulls_first("n")))
case(lambda: df.orderBy("id").groupBy("g").agg(F.collect_list("id")).orderBy("g"))
case(lambda: df.withColumn("a", F.rank().over(w)).withColumn("b", F.rank().over(Window.partitionBy("n").orderBy("id"))).withColumn("c", F.lag("id").over(w)))
case(lambda: df.withColumn("a", F.rank().over(w)).withColumn("b", F.rank().over(Window.partitionBy("n").orderBy("id"))).select("id", "b", "a"))
case(lambda: df.withColumn("a", F.rank().over(w)).withColumn("b", F.rank().over(Window.orderBy(F.desc("id")))))
case(lambda: df.withColumn("a", F.rank().over(w)).withColumn("b", F.rank().over(Window.orderBy(col("a").desc(), "id"))))
case(lambda: df.withColumn("b", F.rank().over(Window.orderBy(F.desc("id")))).withColumn("a", F.rank().over(w)))
case(lambda: df.select("id", F.rank().over(w).alias("a"), F.rank().over(Window.orderBy(F.desc("id"))).alias("b")))
case(lambda: df.withColumn("a", F.rank().over(w)).withColumn("b", F.sum("x").over(Window.partitionBy())))
case(lambda: df.withColumn("a", F.rank().over(w)).drop("a"))
case(lambda: df.withColumn("s", F.sum((df.n != F.lag("n").over(w)).cast("int")).over(w)).withColumn("t", F.max(F.sum(F.lag("id").over(w)).over(w)).over(w)))
case(lambda: df.select(F.sum("id").over(w.rangeBetween(-1, 1)), F.first("x", True).over(w), F.nth_value("x", 2, True).over(w), F.lead("id", default=0).over(w)))
case(lambda: df.withColumn("r", F.rank().over(w)).filter("id > 2").filter(col("r") == 2))
case(lambda: df.filter(F.rank().over(w) == 1))
case(lambda: df.select(F.sum("x").over(w.rowsBetween(-1.5, 0))))
case(lambda: df.select(F.sum("x").over(Window.orderBy(F.current_date()).rangeBetween(-1, 0))))
case(lambda: df.limit(-1))
case(lambda: (df.first(), df.head(2), df.tail(1), df.take(0), df.count(), df.isEmpty(), df.limit(0).first(), [r.id for r in df.toLocalIterator()]))
