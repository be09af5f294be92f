from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
v = spark.createDataFrame([("2024-01-01 00:10:00", "a"), ("2024-01-01 00:20:00", "a"), ("2024-01-01 00:50:00", "b"), ("2024-01-01 01:05:00", "b"), (None, "c")], ["t", "page"]).withColumn("t", F.to_timestamp("t"))
c = v.groupBy(F.window("t", "1 hour"), "page").count()
c.withColumn("r", F.rank().over(Window.partitionBy("window").orderBy(F.desc("count")))).orderBy("window", "r").show(truncate=False)
v.groupBy(F.window("t", windowDuration="1 hour", slideDuration="30 minutes").alias("w")).agg(F.countDistinct("page").alias("n")).select(F.date_format("w.start", "HH:mm").alias("from"), "n").orderBy("from").show()
