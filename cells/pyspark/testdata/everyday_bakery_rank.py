from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql import Window

spark = SparkSession.builder.master("local").appName("Bakery").getOrCreate()
data = [("Mon", "rye", 31), ("Mon", "bagel", 58), ("Tue", "rye", 44), ("Tue", "bagel", 44), ("Tue", "scone", 12), ("Wed", "scone", 20)]
df = spark.createDataFrame(data).toDF("day", "item", "sold")
print("Original DataFrame:")
df.show()
spec = Window.partitionBy(["day"]).orderBy([F.desc("sold"), F.asc("item")])
print("Best seller of each day:")
df.withColumn("rn", F.row_number().over(spec)).filter(F.col("rn") == 1).drop("rn").show()
df.withColumn("rn", F.row_number().over(spec)).select("item", "sold").show()
df.withColumn("rn", F.row_number().over(spec)).groupBy("item").agg(F.mean("rn").alias("mean place")).sort(F.col("mean place")).show()
