from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("cafe", 5), ("cafe", 4), ("cafe", 5), ("deli", 2)], ["shop", "stars"])
hist = df.groupBy("shop", "stars").count().withColumn("pct", (100 * F.col("count") / F.sum("count").over(Window.partitionBy("shop"))).cast("int"))
hist.groupBy("shop").agg(F.to_json(F.collect_list(F.struct("stars", "pct"))).alias("hist")).show(truncate=False)
print(hist.select("shop", "stars").rdd.map(lambda r: (r[0], r[1])).groupByKey().mapValues(list).collect())
