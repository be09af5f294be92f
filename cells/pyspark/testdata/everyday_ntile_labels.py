from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
homes = spark.range(1, 10).select(F.col("id").alias("home"), (F.floor(F.rand(seed=1) * 400) * 1000 + 100000).alias("price"))
labels = F.array(*map(F.lit, ["low", "mid", "high"]))
banded = homes.withColumn("band", labels[F.ntile(3).over(Window.orderBy("price")) - 1])
banded.groupBy("band").agg(F.format_number(F.min("price"), 0).alias("from"), F.format_number(F.avg("price"), 2).alias("mean"), F.count("*")).show()
banded.orderBy(F.rand(7)).limit(3).show()
