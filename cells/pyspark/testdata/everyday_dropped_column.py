from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1, 5), ("a", 2, 6)], ["k", "t", "v"])
w = Window.partitionBy(df.k).orderBy(df.t)
totals = df.groupBy("k").agg(F.sum("v").alias("v"))
totals.withColumn("r", F.rank().over(w)).show()
