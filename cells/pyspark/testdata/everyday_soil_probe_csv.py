from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
text = """field,day,moisture
north,1,0.31
north,2,
north,3,0.27
south,1,0.44"""
header, *rows = [line.split(",") for line in text.splitlines()]
df = spark.createDataFrame(rows, header).select("field", F.col("day").cast("int"), F.col("moisture").try_cast("double"))
w = Window.partitionBy("field").orderBy("day")
df.withColumn("moisture", F.nvl(F.col("moisture"), (F.lag("moisture").over(w) + F.lead("moisture").over(w)) / 2)).show()
