from pyspark.sql import SparkSession
from pyspark.sql.functions import *
from pyspark.sql.window import Window

spark = SparkSession.builder.appName('taxi').getOrCreate()
data = [("T2", "03/14/2021 08:05 AM", "03/14/2021 08:31 AM", 14.5), ("T1", "03/14/2021 11:50 AM", "03/14/2021 12:20 PM", 22.0),
        ("T1", "03/14/2021 01:02 PM", "03/14/2021 01:09 PM", 6.25), ("T2", "03/14/2021 09:45 AM", "03/14/2021 10:40 AM", 41.0),
        ("T1", "03/14/2021 11:40 PM", "03/15/2021 12:10 AM", 19.0)]
df = spark.createDataFrame(data, ["cab", "pickup", "dropoff", "fare"])
for c in ["pickup", "dropoff"]:
    df = df.withColumn(c, to_timestamp(c, "MM/dd/yyyy hh:mm a"))
w = Window.partitionBy("cab").orderBy("pickup")
df = df.withColumn("idle", col("pickup") - lag("dropoff").over(w))
df.printSchema()
df.show(truncate=False)
df.select("cab", (col("idle").cast("long") / 60).alias("idle_min"), date_format("pickup", "EEE h a").alias("when")).show()
df.groupBy("cab").agg(sum("idle"), max("fare"), avg("idle")).show(truncate=False)
print(df.collect()[1]["idle"])
