from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([(g, v) for g in "ab" for v in (1,3,4,8,50 if g=="a" else 9)], ["g","v"])
w = Window.partitionBy("g")
q = F.percentile_approx("v", [0.25,0.75]).over(w)
df.withColumn("q", q).withColumn("out", ~F.col("v").between(F.col("q")[0]-1.5*(F.col("q")[1]-F.col("q")[0]), F.col("q")[1]+1.5*(F.col("q")[1]-F.col("q")[0]))).withColumn("mode", F.mode("g").over(w)).show()
