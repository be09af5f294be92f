from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1), ("b", 2)], ["k", "v"])
print(F.col("v").desc(), F.sum("v").over(Window.partitionBy("k")), df.v + 1)
df.withColumn("r", F.rank().over(Window.orderBy(F.col("v").desc))).show()
