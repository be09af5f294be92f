from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
mm = [0, 0, 3, 0, 0, 0, 1, 4, 0]
df = spark.createDataFrame(list(enumerate(mm, 1)), "day: int, mm: int")
w = Window.orderBy("day")
df = df.withColumn("last_wet", F.max(F.when(F.col("mm") > 0, F.col("day"))).over(w))
df = df.withColumn("dry_for", F.col("day") - F.coalesce("last_wet", F.lit(0)))
df.show()
df.groupBy("last_wet").agg(F.max("dry_for").alias("spell")).where("spell > 0").show()
