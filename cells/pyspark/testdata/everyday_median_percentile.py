from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("x", v) for v in [3, 9, 4, 12, 40]] + [("y", v) for v in [7, 1, 2, 8]], ["g", "v"])
w = Window.partitionBy("g")
out = (df.withColumn("med", F.percentile_approx("v", 0.5).over(w))
   .withColumn("q", F.expr("percentile(v, array(0.25, 0.75))").over(w))
   .withColumn("iqr", F.col("q")[1] - F.col("q").getItem(0))
   .withColumn("outlier", ~F.col("v").between(F.col("q")[0] - 1.5 * F.col("iqr"), F.col("q")[1] + 1.5 * F.col("iqr")))
   .withColumn("n", F.approx_count_distinct("v").over(w))
   .withColumn("skew", F.round(F.skewness("v").over(w), 3)))
out.orderBy("g", "v").show()
print(df.approxQuantile("v", [0.25, 0.5], 0.0))
df.summary().show()
