from pyspark.sql import SparkSession, Window, functions as F
from datetime import datetime, timedelta
spark = SparkSession.builder.getOrCreate()
base = datetime.strptime("2023-04-02 06:00", "%Y-%m-%d %H:%M")
df = spark.createDataFrame([("p", base + timedelta(minutes=m), g) for m, g in [(0, 5.1), (5, 5.9), (10, 7.4), (40, 9.8), (45, 9.1)]], ["who", "ts", "mmol"])
minutes = lambda n: n * 60
w = Window.partitionBy("who").orderBy(F.col("ts").cast("timestamp").cast("long")).rangeBetween(-minutes(15), 0)
df.select(F.date_format("ts", "HH:mm").alias("t"), (F.col("mmol") - F.first("mmol").over(w)).alias("rise"), F.stddev("mmol").over(w).alias("sd"), F.collect_list("mmol").over(w).alias("seen")).show()
