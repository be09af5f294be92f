from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, 100, 5), (2, 95, 10), (3, 80, 8), (4, 70, 0)], ["week", "at_risk", "events"])
w = Window.orderBy("week").rowsBetween(Window.unboundedPreceding, 0)
p = 1 - F.col("events") / F.col("at_risk")
df.select("week", F.product(p).over(w).alias("survival"), F.exp(F.sum(F.log(p)).over(w)).alias("via_logs"), F.sum(F.col("events") / F.col("at_risk")).over(w).cast("float").alias("hazard")).show()
