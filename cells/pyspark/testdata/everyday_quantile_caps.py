from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(g, x) for g, xs in {"km": [1, 3, 4, 90], "min": [7, 8, 8, 9, 10]}.items() for x in xs], ["kind", "x"])
w = Window.partitionBy("kind")
lo, hi = (F.expr(f"percentile(x, {p})").over(w) for p in (0.1, 0.9))
df.withColumn("capped", F.least(F.greatest("x", lo), hi)).withColumn("scaled", (df.x - F.min("x").over(w)) / (F.max("x").over(w) - F.min("x").over(w))).show()
print(df.approxQuantile("x", [0.5, 0.9], 0.01))
