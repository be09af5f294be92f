from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
emp = spark.createDataFrame([("Ida", "1990-02-28", "2015-06-01", 61000), ("Jon", "1985-12-31", "2010-01-15", 72000), ("Kit", "2000-02-29", "2022-09-01", 48000)], ["name", "born", "hired", "pay"])
today = F.lit("2024-02-28").cast("date")
emp = emp.withColumn("age", F.floor(F.months_between(today, "born") / 12)).withColumn("tenure", F.round(F.datediff(today, "hired") / 365.25, 1)).withColumn("band", F.concat((F.floor(F.col("age") / 10) * 10).cast("string"), F.lit("s")))
emp.select("name", "age", "tenure", "band", F.avg("pay").over(Window.orderBy("age").rangeBetween(-5, 5)).alias("peers"), F.lag("name", -1, "nobody").over(Window.orderBy("hired")).alias("next"), F.next_day("hired", "Mon")).orderBy("age").show()
