from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, percentile_approx, median, abs as fabs
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("lab", v) for v in (2.0, 2.2, 1.9, 8.0, 2.1)], ("site", "v"))
w = Window.partitionBy("site")
df = df.withColumn("med", median("v").over(w))
df = df.withColumn("mad", percentile_approx(fabs(col("v") - col("med")), 0.5, 1000000).over(w))
df.withColumn("z", 0.6745 * (col("v") - col("med")) / col("mad")).show(truncate=8)
df.withColumn("moving", median("v").over(w.orderBy("v").rowsBetween(-1, 1))).show()
