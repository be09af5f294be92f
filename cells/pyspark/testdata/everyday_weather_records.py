from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
t = spark.createDataFrame([("2023-12-30", -2.5), ("2023-12-31", 1.0), ("2024-01-02", 3.25), ("2024-01-03", 2.0)], "day string, temp float").select(F.to_date("day").alias("day"), "temp")
w = Window.orderBy("day")
t.select("*", ((F.col("temp") > F.lag("temp").over(w)) & (F.date_add(F.lag("day").over(w), 1) == F.col("day"))).alias("warmer"), F.avg("temp").over(w.rowsBetween(-1, 1)).alias("smooth"),
  F.max_by("day", "temp").over(w).alias("hottest"), (F.col("temp") * 9 / 5 + 32).alias("f"), (F.col("day") - F.first("day").over(w)).alias("since"), F.bool_and(F.col("temp") < 3).over(w).alias("cold")).show()
