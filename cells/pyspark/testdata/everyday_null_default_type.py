from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "2024-01-01", 2.5, True), (2, "2024-01-05", None, False)], ["i", "d", "x", "b"]).withColumn("d", F.col("d").cast("date"))
w = Window.orderBy("i")
out = df.select(F.lead("d", 1, "9999-12-31").over(w).alias("to"), F.lag("x", 1, 0).over(w).alias("x"), F.lag("i", 1, 0.5).over(w).alias("i"), F.lag("b", default=False).over(w).alias("b"), F.lag("i", 0).over(w).alias("same"), F.lit(None).alias("nothing"))
out.show()
out.printSchema()
df.select(F.lag("i", 1, "none").over(w)).show()
