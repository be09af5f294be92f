from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("2024-01-01 10:00:00", 1)], ["t", "v"]).withColumn("t", F.to_timestamp("t"))
for make in (lambda: Window.orderBy("t").rangeBetween(-3600, 0), lambda: Window.orderBy("t").rowsBetween(1, -1), lambda: Window.partitionBy("v").rangeBetween(-1, 0), lambda: Window.orderby("t"), lambda: Window().orderBy("t"), lambda: Window.partitionBy("t").orderBy("v", ascending=False)):
    try:
        df.select(F.sum("v").over(make()).alias("s")).show()
    except Exception as e:
        print(type(e).__name__)
df.withColumn("r", F.row_number.over(Window.orderBy("t"))).show()
