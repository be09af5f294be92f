from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("2020-01-01 00:00:00", 1), ("2020-01-01 00:45:00", 4), ("2020-01-01 01:00:00", 2)], ["ts", "v"]).select(F.col("ts").cast("timestamp"), "v")
nxt = F.lead("ts").over(Window.orderBy("ts"))
df.withColumn("until", F.coalesce(nxt - F.expr("interval 15 minutes"), "ts")).withColumn("ts", F.explode(F.expr("sequence(ts, until, interval 15 minutes)"))).drop("until").show()
