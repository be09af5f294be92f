from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 10), ("b", 12.5)], ["k", "price"])
df.withColumn("prev", F.lag("price").over(Window.orderBy("k"))).show()
