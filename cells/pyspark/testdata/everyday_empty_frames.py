from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([], "k string, v double")
out = df.withColumn("r", F.percent_rank().over(Window.partitionBy("k").orderBy("v")))
out.show()
out.agg(F.max("r"), F.count("*")).show()
print(out.first(), out.head(1), out.rdd.isEmpty(), out.count() == 0)
out.describe().show()
print(out.first().r)
