from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1, 5), ("a", 2, 6), ("a", 3, 9)], ["g", "t", "x"])
df.withColumn("no_order", F.sum("x").over(Window.partitionBy("g").rowsBetween(-1, 0))).show()
df.withColumn("backwards", F.sum("x").over(Window.partitionBy("g").orderBy("t").rowsBetween(2, 0))).show()
