from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([("a",1)], ["k","v"])
df.withColumn("p", F.percent_rank().over(Window.partitionBy("k"))).show()
