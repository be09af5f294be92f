from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("kiln", 1, 900), ("kiln", 2, 940)], ["oven", "hour", "temp"])
w = Window.partitionBy("oven").orderBy("hour")
try:
    df.withColumn("x", F.round(F.avg("temp"), 1).over(w)).show()
except Exception as exc:
    print("failed:", type(exc).__name__)
df.groupBy("oven").agg(F.lag("temp").over(w)).show()
