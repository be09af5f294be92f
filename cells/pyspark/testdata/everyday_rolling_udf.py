import statistics
from pyspark.sql import SparkSession, Window, functions as F, types as T
spark = SparkSession.builder.getOrCreate()

@F.udf(T.StructType([T.StructField("median", T.DoubleType()), T.StructField("mad", T.DoubleType())]))
def robust(values):
    if not values:
        return None
    m = float(statistics.median(values))
    return m, float(statistics.median(abs(v - m) for v in values))

longest = F.udf(lambda flags: max(map(len, "".join("x" if f else " " for f in flags).split()), default=0), "integer")
df = spark.createDataFrame([(i, v) for i, v in enumerate([4, 5, None, 50, 6])], ["t", "v"])
w = Window.orderBy("t")
df.withColumn("s", robust(F.collect_list("v").over(w.rowsBetween(-3, -1)))).select("t", "v", "s.*", longest(F.collect_list(F.col("v") < 10).over(w)).alias("run")).show(truncate=False)
