from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(x,) for x in (10, 20, 20, 50, 400)], ["income"])
n, total = df.count(), df.groupBy().sum().collect()[0][0]
w = Window.orderBy("income").rowsBetween(Window.unboundedPreceding, 0)
curve = df.select((F.count("*").over(w) / n).alias("people"), (F.sum("income").over(w) / total).alias("share"))
area = curve.select(((F.col("share") + F.lag("share", 1, 0).over(Window.orderBy("people"))) / 2 / n).alias("a")).agg(F.sum("a")).first()[0]
curve.show()
print(f"{1 - 2 * area = :.4f}")
df.select(F.percentile_approx("income", [0.25, 0.75], 100).alias("q"), F.mode("income"), F.kurtosis("income"), F.stddev("income")).show()
