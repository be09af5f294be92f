from pyspark.sql import SparkSession
from pyspark.sql.window import Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("Podcast").getOrCreate()
columns = ["show", "episode", "listens"]
data = [("Tides", 1, 1200), ("Tides", 2, 950), ("Tides", 3, 1800), ("Forge", 1, 400), ("Forge", 2, 400), ("Forge", 3, None)]
df = spark.createDataFrame(data, columns)
w = Window.partitionBy("show").orderBy("episode")
df = df.withColumn("record", F.col("listens") > F.max("listens").over(w.rowsBetween(Window.unboundedPreceding, -1)))
df = df.withColumn("left", F.sum("listens").over(w.rowsBetween(1, Window.unboundedFollowing)))
df.show()
df.groupBy("record").count().show()
df.agg(*[F.count(c).alias(c) for c in df.columns]).show()
