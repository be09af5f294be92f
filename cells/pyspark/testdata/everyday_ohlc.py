from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
ticks = spark.createDataFrame([("X", f"2024-02-01 09:{m:02d}:{s:02d}", p, v) for m, s, p, v in [(0, 5, 10.0, 3), (2, 0, 10.5, 1), (4, 59, 9.8, 2), (5, 0, 9.9, 7), (11, 30, 10.2, 4)]], ["sym", "ts", "px", "vol"])
bars = ticks.withColumn("bar", F.window("ts", "5 minutes"))
w = Window.partitionBy("sym", "bar").orderBy("ts").rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
bars.select("sym", "bar.start", F.first("px").over(w).alias("o"), F.max("px").over(w).alias("h"), F.last("px").over(w).alias("c"),
            (F.sum(F.col("px") * F.col("vol")).over(w) / F.sum("vol").over(w)).alias("vwap")).distinct().orderBy("start").show()
weekly = ticks.groupBy(F.window(F.col("ts"), "1 week", startTime="4 days").alias("w")).agg(F.min_by("px", "ts"))
weekly.show(truncate=False)
print(weekly.collect())
ticks.select(F.window("ts", "10 minutes", "5 minutes")).printSchema()
