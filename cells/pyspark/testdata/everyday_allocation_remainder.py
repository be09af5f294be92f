from decimal import Decimal as D
from pyspark.sql import SparkSession, Window, functions as F, types as T
spark = SparkSession.builder.getOrCreate()
schema = T.StructType([T.StructField("order", T.StringType()), T.StructField("line", T.IntegerType()), T.StructField("net", T.DecimalType(12, 2)), T.StructField("freight", T.DecimalType(12, 2))])
df = spark.createDataFrame([("o1", n, D("10.00"), D("10.00")) for n in (1, 2, 3)], schema)
whole = Window.partitionBy("order")
df = df.withColumn("raw", F.col("freight") * F.col("net") / F.sum("net").over(whole)).withColumn("share", F.round("raw", 2))
df = df.withColumn("final", F.when(F.col("line") == F.max("line").over(whole), F.col("share") + F.col("freight") - F.sum("share").over(whole)).otherwise(F.col("share")))
df.show(truncate=False)
print(df.select("raw", "final").dtypes, sum(r.final for r in df.collect()))
