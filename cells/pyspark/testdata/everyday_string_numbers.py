from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", "9"), ("a", "10"), ("a", "100"), ("a", "")], ["k", "v"])
w = Window.partitionBy("k")
df.withColumn("max", F.max("v").over(w)).withColumn("rank", F.rank().over(w.orderBy("v"))).show()
clean = df.withColumn("v", F.when(F.col("v") != "", F.col("v")))
clean.withColumn("avg", F.avg("v").over(w)).withColumn("diff", F.col("v") - F.lag("v").over(w.orderBy(F.col("v").cast("int")))).show()
