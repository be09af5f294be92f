from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
tiers = spark.createDataFrame([(0, 0.30), (100, 0.25), (500, 0.10)], ["lo", "rate"]).withColumn("hi", F.lead("lo", 1, 10**9).over(Window.orderBy("lo")))
usage = spark.createDataFrame([("mill", 620), ("flat", 80)], ["site", "units"])
lines = usage.join(F.broadcast(tiers), usage.units > tiers.lo).withColumn("cost", (F.least("units", "hi") - F.col("lo")) * F.col("rate"))
lines.show()
lines.groupBy("site").agg(F.sum("cost").alias("bill")).show()
