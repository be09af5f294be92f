from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import sum as _sum, col
spark = SparkSession.builder.getOrCreate()
queue = spark.createDataFrame([(5, "Al", 250, 1), (4, "Bo", 175, 5), (3, "Cy", 350, 2), (6, "Di", 400, 3), (1, "Ed", 500, 6), (2, "Fi", 200, 4)], schema=["id", "name", "weight", "turn"])
loaded = queue.withColumn("total", _sum(queue.weight).over(Window.orderBy(queue.turn)))
loaded.where(col("total") <= 1000).orderBy(col("turn").desc()).select("name").limit(1).show()
print(loaded.filter("total > 1000").head().name)
