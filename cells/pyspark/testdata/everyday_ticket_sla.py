from pyspark.sql import SparkSession
from pyspark.sql.types import StructType, StructField, StringType, TimestampType, ShortType
from pyspark.sql.functions import col, expr, window, count, rank, current_date, lit
from pyspark.sql.window import Window
from datetime import datetime, timedelta

spark = SparkSession.builder.master("local[2]").appName("sla").getOrCreate()
t0 = datetime(2022, 8, 1, 9)
schema = StructType([StructField("queue", StringType(), False), StructField("opened", TimestampType(), False), StructField("priority", ShortType(), True)])
df = spark.createDataFrame([("net" if i % 2 else "db", t0 + timedelta(minutes=17 * i), i % 3 or None) for i in range(7)], schema)
df = df.withColumn("due", expr("opened + make_interval(0, 0, 0, 0, coalesce(priority, 8))"))
df = df.withColumn("recent", expr("count(*) over (partition by queue order by opened range between interval 45 minutes preceding and current row)"))
df.withColumn("next_up", rank().over(Window.partitionBy("queue").orderBy(col("priority").asc_nulls_last(), "due"))).show()
df.groupBy(window("opened", "1 hour", "30 minutes")).agg(count("*").alias("n")).orderBy("window").show(truncate=False)
