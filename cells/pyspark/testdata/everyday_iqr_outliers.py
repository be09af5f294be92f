from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F

spark = SparkSession.builder.getOrCreate()
rows = [("api", x) for x in (120, 131, 118, 900, 125, 140)] + [("web", x) for x in (40, 44, 39, 2, 47)]
df = spark.createDataFrame(rows, ("service", "ms"))
w = Window.partitionBy("service")
q = F.percentile_approx("ms", [0.25, 0.75]).over(w)
df = df.select("*", q[0].alias("q1"), q[1].alias("q3")).withColumn("iqr", F.expr("q3 - q1"))
df = df.withColumn("outlier", ~F.col("ms").between(df.q1 - 1.5 * df.iqr, df.q3 + 1.5 * df.iqr))
df.show(50)
df.groupBy("service", "outlier").count().show()
df.select([F.count(F.when(F.isnull(c) | F.isnan(c), c)).alias(c) for c in ["ms", "q1"]]).show()
df.select("service", F.round(F.skewness("ms").over(w), 3), F.round(F.stddev_pop("ms").over(w), 3)).distinct().show(truncate=False)
