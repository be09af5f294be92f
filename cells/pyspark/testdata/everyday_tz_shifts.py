from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate()
df = spark.createDataFrame([("bot", "2024-03-10T06:30:00+00:00"), ("bot", "2024-03-10T09:15:00+01:00"), ("bot", "2024-03-11T03:00:00Z")], ["who", "raw"])
df = df.withColumn("utc", F.to_timestamp("raw", "yyyy-MM-dd'T'HH:mm:ssXXX")).withColumn("ny", F.from_utc_timestamp("utc", "America/New_York"))
w = Window.partitionBy("who", F.to_date("ny")).orderBy("utc")
df.select("ny", F.row_number().over(w).alias("nth"), (F.unix_timestamp("utc") - F.unix_timestamp(F.first("utc").over(w))).alias("secs"), F.date_format("ny", "hh:mm a")).show(truncate=False)
