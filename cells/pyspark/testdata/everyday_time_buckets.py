from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", "2024-01-01 10:01:00", 3), ("a", "2024-01-01 10:07:00", 4), ("a", "2024-01-01 10:12:00", 9), ("b", "2024-01-01 10:02:00", 1)], "k string, t string, v int").withColumn("t", F.col("t").cast("timestamp"))
b = df.groupBy("k", F.window("t", "10 minutes")).agg(F.sum("v").alias("v"))
b.printSchema()
b.select("k", "window.start", F.col("window").end.alias("end"), "v", F.sum("v").over(Window.partitionBy("k").orderBy("window.start")).alias("so_far")).orderBy("k", "start").show()
df.groupBy(F.window("t", "10 minutes", "5 minutes")).count().orderBy("window").show(truncate=False)
