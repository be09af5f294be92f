from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
calls = spark.createDataFrame([(1, 0, 10), (2, 5, 12), (3, 10, 11), (4, 30, 31)], ["id", "start", "end"])
edges = calls.select(F.inline(F.array(F.struct(F.col("start").alias("t"), F.lit(1).alias("d")), F.struct(F.col("end").alias("t"), F.lit(-1).alias("d")))))
load = edges.groupBy("t").agg(F.sum("d").alias("d")).withColumn("open", F.sum("d").over(Window.orderBy("t")))
load.withColumn("for", F.lead("t").over(Window.orderBy("t")) - F.col("t")).show()
load.printSchema()
print("peak", load.agg(F.max("open")).collect()[0]["max(open)"])
calls.withColumn("overlaps", F.col("start") < F.max("end").over(Window.orderBy("start").rowsBetween(Window.unboundedPreceding, -1))).crossJoin(calls.agg(F.avg(F.col("end") - F.col("start")).alias("mean"))).show()
