from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.range(0, 12).withColumn("g", F.col("id") % 2)
spread = df.repartition(3, "g")
print(spread.rdd.getNumPartitions())
spread.withColumn("p", F.spark_partition_id()).groupBy("p").count().orderBy("p").show()
