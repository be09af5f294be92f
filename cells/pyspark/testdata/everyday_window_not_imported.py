from pyspark.sql import SparkSession
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("oak", 30), ("elm", 22)], ["tree", "height"])
df.select(max("height"), min(df.tree)).show()
spec = window.partitionBy("tree").orderBy("height")
df.withColumn("n", row_number().over(spec)).show()
