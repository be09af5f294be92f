from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("u", 1, [1.0, 0.0]), ("u", 2, [0.5, 0.5]), ("u", 3, [0.0, 2.0])], ["u", "t", "emb"])
w = Window.partitionBy("u").orderBy("t")
dot = lambda a, b: F.aggregate(F.zip_with(a, b, lambda x, y: x * y), F.lit(0.0), lambda acc, x: acc + x)
df = df.withColumn("prev", F.lag("emb").over(w))
df.select("t", F.array(*[F.avg(F.col("emb")[i]).over(w) for i in range(2)]).alias("centroid"),
          (dot("emb", "prev") / F.sqrt(dot("emb", "emb") * dot("prev", "prev"))).alias("cos")).show(truncate=False)
