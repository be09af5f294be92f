from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, from_json, explode, lag, to_json, struct
from pyspark.sql.types import *
spark = SparkSession.builder.getOrCreate()
schema = ArrayType(StructType([StructField("v", StringType()), StructField("n", LongType())]))
df = spark.createDataFrame([("app", '[{"v": "1.9", "n": 1}, {"v": "1.10", "n": 2}, {"v": "2.0", "n": 3}]')], ["pkg", "history"])
rel = df.select("pkg", explode(from_json(col("history"), schema)).alias("r"))
rel.select("pkg", "r.v", lag(col("r.v")).over(Window.partitionBy("pkg").orderBy(col("r").getField("n"))).alias("replaces")).show()
rel.printSchema()
