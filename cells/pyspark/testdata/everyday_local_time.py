from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", "2024-03-10 04:30:00", 5), ("a", "2024-03-10 08:30:00", 7), ("a", "2024-03-11 03:59:00", 1)], ["k", "utc", "v"])
df = df.withColumn("local", F.from_utc_timestamp("utc", "America/New_York")).withColumn("day", F.to_date("local"))
df.withColumn("today", F.sum("v").over(Window.partitionBy("day").orderBy("local"))).withColumn("back", F.to_utc_timestamp("local", "Asia/Kolkata")).orderBy("utc").show()
