from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, date_sub, next_day, to_date, sum as total, trunc, last_day, dayofmonth, round as rnd
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("2023-06-02", 40), ("2023-06-04", 10), ("2023-06-10", 25), ("2023-07-01", 5)], ["d", "spend"]).withColumn("d", to_date(col("d")))
df = df.withColumn("week", date_sub(next_day("d", "Sun"), 7))
df = df.withColumn("wtd", total("spend").over(Window.partitionBy("week").orderBy("d")))
df.withColumn("run_rate", rnd(total("spend").over(Window.partitionBy(trunc("d", "MM")).orderBy("d")) / dayofmonth("d") * dayofmonth(last_day("d")))).show()
