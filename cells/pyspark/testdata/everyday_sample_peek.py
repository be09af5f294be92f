from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.range(0, 1000).withColumn("g", F.col("id") % 7).withColumn("v", F.round(F.randn(5) * 10 + 50, 1))
df = df.withColumn("dev", F.round(F.col("v") - F.avg("v").over(Window.partitionBy("g")), 2))
df.sample(withReplacement=False, fraction=0.01, seed=42).show(5)
df.select("dev").summary().show()
