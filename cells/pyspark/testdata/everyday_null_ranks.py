from pyspark.sql import SparkSession
import pyspark.sql.functions as F
import pyspark.sql.window as W
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", None), ("b", 2.0), ("c", float("nan")), ("d", float("inf")), ("e", -0.0), ("f", 0.0), ("g", None)], "k string, v double")
for name, key in {"asc": F.asc("v"), "desc": F.desc("v"), "last": F.asc_nulls_last("v")}.items():
    df = df.withColumn(name, F.rank().over(W.Window.orderBy(key)))
df.withColumn("only", F.when(df.v.isNotNull(), F.dense_rank().over(W.Window.partitionBy(df.v.isNull()).orderBy("v")))).withColumn("near", F.count("*").over(W.Window.orderBy("v").rangeBetween(-2, 2))).withColumn("m", F.max("v").over(W.Window.orderBy("k"))).orderBy("k").show()
