from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1), ("a", 2)], ["K", "Rank"])
out = df.withColumn("rank", F.rank().over(Window.partitionBy("k").orderBy(F.desc("RANK"))))
out.show()
out.select("*", F.lag("rank").over(Window.orderBy("rank")).alias("rank")).orderBy("rank").show()
