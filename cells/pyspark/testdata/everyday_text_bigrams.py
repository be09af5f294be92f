from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
lines = spark.createDataFrame([("to be or not to be",), ("to see or not",)], ["line"])
words = lines.select("line", F.posexplode(F.split(F.col("line"), " ")).alias("pos", "word"))
pairs = words.withColumn("next", F.lead("word").over(Window.partitionBy("line").orderBy("pos"))).dropna()
counts = pairs.groupby("word", "next").count()
counts.withColumn("p", F.col("count") / F.sum("count").over(Window.partitionBy("word"))).sort(F.desc("count"), "word", "next").show()
counts.groupBy("word").agg(F.collect_set("next").alias("followers")).show()
