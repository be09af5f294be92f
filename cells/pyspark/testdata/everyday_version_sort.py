from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("lib", "1.9.2"), ("lib", "1.10.0"), ("lib", "1.2"), ("cli", "0.1")], ["name", "version"])
parts = F.split("version", r"\.").cast("array<int>")
df.withColumn("as_text", F.rank().over(Window.partitionBy("name").orderBy(F.desc("version")))).withColumn("proper", F.rank().over(Window.partitionBy("name").orderBy(parts.desc()))).show()
