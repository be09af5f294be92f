from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", "2024-01-31"), ("a", "31/01/2024")], ["k", "d"])
w = Window.partitionBy("k").orderBy("d")
df.withColumn("d", F.try_to_timestamp("d", F.lit("yyyy-MM-dd"))).withColumn("n", F.count("d").over(w)).show()
df.withColumn("d", F.to_date("d")).withColumn("n", F.count("d").over(w)).show()
