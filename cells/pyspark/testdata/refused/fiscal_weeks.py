import calendar
from datetime import date
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
days = spark.sql("select explode(sequence(date'2024-12-26', date'2025-01-07', interval 3 days)) as d").withColumn("n", F.dayofmonth("d"))
days = days.withColumn("week", F.date_trunc("week", "d").cast("date")).withColumn("weekend", F.date_format("d", "E").isin("Sat", "Sun")).withColumn("fy", F.year(F.add_months("d", -3)))
days.withColumn("wtd", F.sum("n").over(Window.partitionBy("week").orderBy("d"))).withColumn("workday", F.sum(F.when(~F.col("weekend"), 1)).over(Window.partitionBy(F.year("d"), F.month("d")).orderBy("d"))).withColumn("label", F.date_format("d", "yyyy-'Q'Q")).where(F.col("d") >= date(2024, 12, 27)).orderBy("d").show()
print(calendar.month_name[days.first().d.month], calendar.monthrange(2024, 2))
