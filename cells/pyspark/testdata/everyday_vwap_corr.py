from pyspark.sql import SparkSession, Window as W, functions as F
spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.repl.eagerEval.enabled", True)
ticks = spark.createDataFrame([("X", 1700000000000 + i * 400, 10 + (i * 3 % 5) / 10, 100 * (i % 3 + 1)) for i in range(6)], ["sym", "ms", "px", "qty"])
sec = W.partitionBy("sym").orderBy("ms").rangeBetween(-1000, 0)
out = ticks.select((F.col("ms") / 1000).cast("timestamp").alias("at"), (F.sum(ticks.px * ticks.qty).over(sec) / F.sum("qty").over(sec)).alias("vwap"), F.covar_pop("px", "qty").over(sec).alias("cov"))
out.show(truncate=False)
print(out.limit(2))
