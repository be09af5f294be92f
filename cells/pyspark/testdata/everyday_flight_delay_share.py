from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("SEA", "JFK", 12), ("SEA", None, 40), ("SFO", "JFK", -3), ("SEA", "JFK", 95), (None, "DEN", 7), ("SFO", "DEN", None)], ["origin", "dest", "delay"])
g = df.groupBy("origin", "dest").agg(F.sum("delay").alias("total"))
g.show()
g.withColumnRenamed("origin", "from").show()
g.withColumn("pct", F.concat(F.round(F.col("total") * 100 / F.sum("total").over(Window.partitionBy()), 1), F.lit("%"))).show()
df.cube("origin").agg(F.max("delay"), F.grouping("origin")).sort("origin", "max(delay)").show()
df.select("dest").distinct().show()
