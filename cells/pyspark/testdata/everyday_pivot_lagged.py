from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "temp", 20.5), (1, "hum", 40.0), (2, "temp", 21.0), (3, "hum", 45.0)], ["tick", "metric", "value"])
wide = df.groupBy("tick").pivot("metric", ["temp", "hum"]).agg(F.first("value"))
w = Window.orderBy("tick").rowsBetween(Window.unboundedPreceding, 0)
filled = wide.select("tick", *[F.last(c, ignorenulls=True).over(w).alias(c) for c in wide.columns[1:]])
filled.show()
filled.melt("tick", ["temp", "hum"], "metric", "value").show()
