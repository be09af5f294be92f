from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1, 10), ("a", 2, 30), ("b", 1, 30), ("b", 2, 5)], ["k", "m", "v"])
tops = df.groupBy("k").agg(F.max("v").alias("v"))
by_join = df.join(tops, on=["k", "v"], how="inner").select(df.columns)
by_window = df.withColumn("top", F.max("v").over(Window.partitionBy("k"))).where("v = top").drop("top")
print(by_join.subtract(by_window).isEmpty(), by_join.schema == by_window.schema)
previous = df.select("k", (df.m + 1).alias("m"), df.v.alias("before"))
df.join(previous, ["k", "m"], "full_outer").orderBy("k", "m").fillna(-1).show()
print(df.stat.corr("m", "v"), df.select(F.avg("v")).head()[0], [tuple(r) for r in by_window.sort("k").collect()])
df.select(df.colRegex("`[kv]`")).limit(1).show()
