from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
import datetime
cases = [3, 8, 8, 21, 20, 44, 61, 90, 97]
rows = [{"country": "NZ", "date": datetime.date(2020, 3, 1) + datetime.timedelta(i), "total": c} for i, c in enumerate(cases)]
df = spark.createDataFrame(rows)
w = Window.partitionBy("country").orderBy("date")
df = df.withColumn("new", F.col("total") - F.lag("total", 1, 0).over(w)).withColumn("new", F.when(F.col("new") < 0, None).otherwise(F.col("new")))
week = Window.partitionBy("country").orderBy(F.col("date").cast("timestamp").cast("long")).rangeBetween(-6 * 86400, 0)
df = df.withColumn("avg7", F.avg("new").over(week).cast("decimal(10,2)")).withColumn("doubling", F.round(F.log(F.lit(2.0)) / F.log(F.col("total") / F.lag("total", 3).over(w)) * 3, 1))
df.orderBy(F.desc("date")).show(5)
peak = df.orderBy(df.avg7.desc()).first()
print(f"peak {peak.date:%d %b %Y}: {peak.avg7}")
