from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(2020, 0), (2021, 50), (2022, 75)], ["year", "rev"])
w = Window.orderBy("year")
prev = F.lag("rev").over(w)
df.withColumn("yoy", F.when(prev != 0, F.format_string("%.1f%%", (F.col("rev") - prev) / prev * 100)).otherwise("n/a")).show()
df.withColumn("yoy", (F.col("rev") - prev) / prev).show()
