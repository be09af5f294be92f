from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", 4)
spark.conf.set("spark.sql.adaptive.skewJoin.enabled", True)
df = spark.range(1000).select(F.when(F.col("id") < 900, "hot").otherwise(F.concat(F.lit("k"), F.col("id") % 3)).alias("key"), (F.col("id") * 37 % 101).alias("v"), "id")
order = [F.desc("v"), F.asc("id")]
local = df.withColumn("salt", F.pmod(F.hash("id"), 8)).withColumn("r", F.row_number().over(Window.partitionBy("key", "salt").orderBy(*order))).filter("r <= 2")
local.withColumn("r", F.row_number().over(Window.partitionBy("key").orderBy(order))).filter("r <= 2").orderBy("key", "r").show()
df.repartition(4, "key").withColumn("p", F.spark_partition_id()).groupBy("p", "key").count().orderBy("key").show()
print(spark.conf.get("spark.sql.shuffle.partitions"))
