from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("b1", 1, True), ("b1", 2, False), ("b1", 3, None), ("b2", 1, True)], ["build", "stage", "passed"])
w = Window.partitionBy("build").orderBy("stage")
df.select("*", F.min("passed").over(w).alias("green"), F.bit_or(F.expr("shiftleft(1, stage)")).over(w).alias("mask"), (~F.col("passed").eqNullSafe(F.lag("passed").over(w))).alias("flipped")).show()
