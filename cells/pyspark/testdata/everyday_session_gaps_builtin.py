from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("tv", "2021-07-01 20:00:00"), ("tv", "2021-07-01 20:04:00"), ("tv", "2021-07-01 20:30:00"), ("pad", "2021-07-01 20:01:00")], ["device", "ts"]).withColumn("ts", F.to_timestamp("ts"))
df.groupBy("device", F.session_window("ts", "5 minutes")).count().orderBy("device", "session_window.start").show(truncate=False)
