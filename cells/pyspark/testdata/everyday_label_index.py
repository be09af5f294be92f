from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(c,) for c in ["red", "blue", "red", "green", "red", "blue"]], ["colour"])
df = df.withColumn("freq", F.count("colour").over(Window.partitionBy("colour")))
df = df.withColumn("index", (F.dense_rank().over(Window.orderBy(F.desc("freq"), "colour")) - 1).cast("double"))
mapping = dict(df.select("colour", "index").distinct().collect())
print(mapping)
df.select("colour", *[(F.col("colour") == c).cast("byte").alias(f"is_{c}") for c in sorted(mapping)]).show()
