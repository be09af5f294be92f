from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("EU", "de", 5), ("EU", "fr", 7), ("US", "ny", 4), ("US", None, 1)], ["area", "site", "n"])
cube = df.rollup("area", "site").agg(F.sum("n").alias("n"), F.grouping_id().alias("level"), F.grouping("site").alias("all_sites"))
cube.withColumn("rank", F.rank().over(Window.partitionBy("level").orderBy(F.desc("n")))).orderBy("level", "rank").show()
