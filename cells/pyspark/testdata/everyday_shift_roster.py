from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
import datetime
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("nurse1", datetime.datetime(2023, 3, d, h), datetime.timedelta(hours=n)) for d, h, n in [(1, 7, 12), (2, 5, 8), (3, 22, 9)]], ["staff", "starts", "length"])
w = Window.partitionBy("staff").orderBy("starts")
df = df.withColumn("ends", df.starts + df.length).withColumn("rest", F.col("starts") - F.lag("ends").over(w))
df.withColumn("too_short", F.col("rest") < F.expr("INTERVAL 11 HOURS")).withColumn("worked", F.sum("length").over(w)).drop("staff").show(truncate=False)
