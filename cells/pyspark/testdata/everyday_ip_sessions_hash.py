from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("10.0.0.9", "2023-05-05 01:00:01.250", 401), ("10.0.0.9", "2023-05-05 01:00:02.900", 401), ("10.0.0.9", "2023-05-05 01:00:03.100", 401), ("10.0.0.9", "2023-05-05 01:00:09.000", 200), ("10.0.0.2", "2023-05-05 01:00:00.000", 200)], ["ip", "ts", "status"])
df = df.withColumn("ts", F.to_timestamp("ts", "yyyy-MM-dd HH:mm:ss.SSS"))
w = Window.partitionBy("ip").orderBy(F.col("ts").cast("double")).rangeBetween(-10, -1)
df = df.withColumn("fails", F.count_if(F.col("status").isin(401, 403)).over(w))
df.withColumn("alert", (F.col("fails") >= 3) & (F.col("status") == 200)).withColumn("key", F.md5(F.concat_ws("||", *df.columns))).show()
