from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1), ("a", 2)], ["k", "v"]).withColumn("r", F.rank().over(Window.partitionBy("k").orderBy("v")))
df.filter((df.r == 1) & (df.v > 0)).show()
df.filter(df.r == 1 & df.v > 0).show()
