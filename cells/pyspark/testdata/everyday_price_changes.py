from datetime import datetime
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
Price = Row("sku", "at", "price")
df = spark.createDataFrame([Price("a", datetime(2024, 1, d, 12, 0, 0, 500), p) for d, p in [(1, 9.99), (2, 9.99), (5, 12.49), (9, 8.0)]])
w = Window.partitionBy("sku").orderBy("at")
d = F.col("price") - F.lag("price").over(w)
df = df.withColumn("move", F.when(d > 0, "▲").when(d < 0, "▼").when(d == 0, "=")).withColumn("sign", F.signum(d)).withColumn("changed_at", F.last(F.when(d != 0, F.col("at")), True).over(w))
df.withColumn("hours_since", F.timestamp_diff("HOUR", "changed_at", "at")).withColumn("record", F.col("price") >= F.max("price").over(w)).show(truncate=False)
