from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("mug", 1, 5), ("mug", 2, 5), ("mug", 3, 4), ("pen", 1, 9), ("pen", 2, 9)], ["sku", "day", "qty"])
w = Window.partitionBy("sku").orderBy("day")
h = F.xxhash64(*[c for c in df.columns if c != "day"])
kept = df.withColumn("h", h).withColumn("ph", F.lag("h").over(w)).filter("ph is null or h <> ph").drop("h", "ph")
kept.show()
print(f"{1 - kept.count() / df.count():.0%} smaller")
kept.withColumn("valid_to", F.lead(F.col("day") - 1, default=999).over(w)).show()
