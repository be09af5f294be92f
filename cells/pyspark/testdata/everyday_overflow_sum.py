from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, 2_000_000_000), (2, 2_000_000_000)], "t int, v int")
w = Window.orderBy("t")
df.withColumn("sum", F.sum("v").over(w)).show()
df.withColumn("pair", F.col("v") + F.lag("v").over(w)).show()
