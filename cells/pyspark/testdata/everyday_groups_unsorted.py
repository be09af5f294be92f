from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("West", "Feb", 5), ("East", "Jan", 7), ("West", "Jan", 2), ("North", "Feb", 9), ("East", "Feb", 1)], ["region", "month", "sales"])
df.groupBy("region").agg(F.sum("sales").alias("total")).show()
df.join(df.groupBy("region").agg(F.avg("sales").alias("mean")), "region").orderBy("sales").show()
df.withColumn("total", F.sum("sales").over(Window.partitionBy("region"))).select("region", "total").distinct().show()
df.groupBy("month").pivot("region").sum("sales").show()
