from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("s3://b/t/dt=2024-02-01/f1", 5), ("s3://b/t/dt=2024-02-03/f1", 6), ("s3://b/t/dt=2024-02-03/f2", 1)], ["path", "rows"])
df = df.withColumn("dt", F.regexp_extract("path", r"dt=(\d{4}-\d\d-\d\d)", 1)).withColumn("file", F.substring_index("path", "/", -1))
newest = df.withColumn("mx", F.max("dt").over(Window.partitionBy(F.lit(1)))).filter(F.col("dt") == F.col("mx")).drop("mx", "path")
newest.show()
if newest.limit(1).count() > 0:
    print("loading", newest.agg(F.sum("rows")).collect()[0]["sum(rows)"], "rows")
