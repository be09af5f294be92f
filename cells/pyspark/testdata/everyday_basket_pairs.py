from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
lines = spark.createDataFrame([(1, "milk"), (1, "eggs"), (1, "tea"), (2, "milk"), (2, "tea"), (3, "eggs")], ["basket", "item"])
a, b = lines.alias("a"), lines.alias("b")
pairs = a.join(b, (F.col("a.basket") == F.col("b.basket")) & (F.col("a.item") != F.col("b.item"))).groupBy(F.col("a.item").alias("item"), F.col("b.item").alias("with")).count()
top = pairs.withColumn("r", F.row_number().over(Window.partitionBy("item").orderBy(F.desc("count"), "with"))).where("r <= 2")
top.groupBy("item").agg(F.sort_array(F.collect_list(F.struct("r", "with"))).getField("with").alias("suggest")).orderBy("item").show(truncate=False)
top.orderBy("item", "r").limit(3).select(F.col("with"), "count").show()
