from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("ivo", 1, 1500), ("ivo", 2, 1532), ("ivo", 3, 1490), ("ivo", 4, 1490)], ["p", "g", "elo"])
w = Window.partitionBy("p").orderBy("g")
d = F.col("elo") - F.lag("elo").over(w)
arrows = F.create_map([F.lit(x) for x in (1.0, "▲", -1.0, "▼", 0.0, "=")])
df.select("g", arrows[F.signum(d)].alias("trend"), F.repeat(F.lit("#"), ((F.col("elo") - F.min("elo").over(Window.partitionBy("p"))) / 10).cast("int")).alias("bar"), d).show(truncate=False)
print(d)
