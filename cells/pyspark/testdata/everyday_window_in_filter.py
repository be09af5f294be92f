from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.range(1, 8).withColumn("g", F.col("id") % 3)
df.withColumn("n", F.row_number().over(Window.orderBy(F.monotonically_increasing_id()))).show(3)
df.filter(F.rank().over(Window.partitionBy("g").orderBy("id")) == 1).show()
