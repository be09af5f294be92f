from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("loyalty").getOrCreate()
df = spark.createDataFrame([("cam", "2024-03-0" + str(d), p) for d, p in [(1, 3.2), (2, 3.2), (4, 4.1), (5, 2.8), (8, 3.2)]] + [("bee", "2024-03-03", 2.8)], ["card", "day", "price"])
w = Window.partitionBy("card").orderBy("day")
df = df.withColumn("stamp", F.count("*").over(w)).withColumn("paid", F.when(F.col("stamp") % 3 == 0, 0).otherwise(F.col("price")))
df.withColumn("saved", F.sum(F.col("price") - F.col("paid")).over(w)).show()
df.groupBy("card").agg(F.first("day").alias("joined"), F.round(F.sum("paid"), 2).alias("spent")).show()
