from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.ml.feature import Bucketizer
df = spark.createDataFrame([(i, float(i * i)) for i in range(1, 7)], ["id", "x"])
everything = Window.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
df = df.withColumn("scaled", (df.x - F.min("x").over(everything)) / (F.max("x").over(everything) - F.min("x").over(everything)))
df.withColumn("bin", F.width_bucket("scaled", F.lit(0), F.lit(1), F.lit(4))).show()
