from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
trades = spark.createDataFrame([("A", 3, 10), ("A", 7, 5), ("B", 2, 1)], ["sym", "t", "qty"])
quotes = spark.createDataFrame([("A", 1, 9.5), ("A", 5, 9.9), ("B", 4, 3.0)], ["sym", "t", "px"])
both = trades.unionByName(quotes, allowMissingColumns=True)
w = Window.partitionBy("sym").orderBy("t").rowsBetween(Window.unboundedPreceding, 0)
both.withColumn("px", F.last("px", True).over(w)).dropna(subset=["qty"]).orderBy(["sym", "t"], ascending=[True, False]).show()
j = trades.join(F.broadcast(quotes), [trades.sym == quotes.sym, quotes.t <= trades.t], "left")
j = j.withColumn("rn", F.row_number().over(Window.partitionBy(trades.sym, trades.t).orderBy(quotes.t.desc()))).filter("rn == 1")
j.drop(quotes.sym).drop(quotes.t).orderBy("sym", "t").show()
j.select("sym").show()
