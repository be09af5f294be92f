from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1, 4), ("a", 2, None), ("a", 3, 6), ("b", 1, 1)], ["k", "t", "v"])
base = Window.partitionBy("k").orderBy("t")
print(Window.unboundedPreceding, Window.currentRow, type(base).__name__)
frames = [("prev", -1, -1), ("rest", 1, Window.unboundedFollowing), ("all", float("-inf"), float("inf"))]
for name, lo, hi in frames:
    df = df.withColumn(name, F.struct(F.sum("v").over(base.rowsBetween(lo, hi)).alias("s"), F.count("v").over(base.rowsBetween(lo, hi)).alias("n")))
df.show()
df.select(F.lag("v").over(base), F.sum("v").over(base.rowsBetween(-1, 1)), F.rank().over(base)).printSchema()
df.withColumn("r", F.rank().over(base.rowsBetween(-1, 1))).show()
