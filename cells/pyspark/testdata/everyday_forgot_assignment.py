from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("x", 1), ("x", 2)], ["k", "v"])
df.withColumn("rn", F.row_number().over(Window.partitionBy("k").orderBy("v")))
print(df.columns)
df.filter(df.rn == 1).show()
