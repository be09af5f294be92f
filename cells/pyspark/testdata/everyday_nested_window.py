from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "on"), (2, "on"), (3, "off"), (4, "on"), (5, "on")], ["t", "state"])
w = Window.orderBy("t")
flip = F.when(F.col("state") == F.lag("state").over(w), 0).otherwise(1)
runs = df.withColumn("run", F.sum(flip).over(w))
runs.withColumn("nth", F.row_number().over(Window.partitionBy("run").orderBy("t"))).orderBy("t").show()
df.groupBy("state").agg(F.count("*").alias("n"), (F.count("*") / F.sum(F.count("*")).over(Window.partitionBy())).alias("share")).orderBy("state").show()
df.groupBy("state").agg(F.max(F.lag("t").over(w))).show()
