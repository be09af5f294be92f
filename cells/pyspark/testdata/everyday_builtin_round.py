from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import avg, col
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 10), ("a", 15)], ["k", "v"])
shown = df.withColumn("m", avg("v").over(Window.partitionBy("k"))).show()
print(shown)
df.withColumn("m", round(avg(col("v")).over(Window.partitionBy("k")), 2)).show()
