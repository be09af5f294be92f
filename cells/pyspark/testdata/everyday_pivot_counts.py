from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1, 10), ("a", 2, 20), ("b", 1, None), ("b", None, 4)], ["k", "q", "v"])
df.groupBy("k").pivot("q").count().orderBy("k").show()
df.groupBy("k").pivot("q", [1, 2]).agg(F.expr("count(*)"), F.round(F.avg("v"), 1)).orderBy("k").show()
df.groupBy().pivot("k").agg(F.collect_list("v")).show()
p = df.dropna().groupBy("k").pivot("q").agg({"v": "sum"})
p.withColumn("growth", p["2"] / p["1"]).show()
