from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, expr, dayofweek, avg, date_add, lit, to_date, round
spark = SparkSession.builder.getOrCreate()
df = spark.range(22).select(date_add(to_date(lit("2023-10-02")), col("id").cast("int")).alias("d"), expr("100 + id * id % 17").alias("calls"))
same_day = Window.partitionBy(dayofweek("d")).orderBy("d").rowsBetween(-2, -1)
df.withColumn("expected", avg("calls").over(same_day)).withColumn("off", round(col("calls") / col("expected") - 1, 3)).show()
