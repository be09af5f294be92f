from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("W", "cod", 5), ("E", "hake", 9), ("W", "hake", 2), ("E", "cod", 4), ("W", "cod", 1), ("E", "hake", 3)], ["sea", "fish", "t"])
df = df.withColumn("by_both", F.sum("t").over(Window.partitionBy("sea", "fish")))
df = df.withColumn("by_fish", F.sum("t").over(Window.partitionBy("fish")))
df = df.withColumn("share", F.round(F.col("by_both") / F.col("by_fish"), 2))
df.show()
df.withColumn("total", F.sum("t").over(Window.partitionBy())).show()
