from pyspark.sql import SparkSession
from pyspark.sql.functions import col, lag, signum, sum as fsum, first, last, count
from pyspark.sql.window import Window
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(t, s) for t, s in enumerate([80, 60, 35, 50, 90, 100, 70])], ["t", "soc"])
w = Window.orderBy("t")
df = df.withColumn("dir", signum(col("soc") - lag("soc").over(w)))
df = df.withColumn("cycle", fsum((col("dir") != lag("dir").over(w)).cast("int")).over(w))
df.show()
df.groupBy("cycle").agg(first("soc"), last("soc"), count("t")).show()
