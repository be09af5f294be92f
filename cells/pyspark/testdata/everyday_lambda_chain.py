from pyspark.sql import SparkSession, Window, functions as F
from functools import partial, reduce
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("s", i, v) for i, v in enumerate([5, 7, 4, 9, 12])], "k string, t int, v int")
w = Window.partitionBy("k").orderBy("t")
def add_lag(d, n, col="v"):
    return d.withColumn(f"{col}_t-{n}", F.lag(col, n).over(w))
lagged = reduce(add_lag, range(1, 3), df).transform(partial(add_lag, n=1, col="t"))
lagged.na.drop(how="any", thresh=5).show()
lagged.select(F.corr("v", "v_t-1"), F.stddev("`v_t-2`")).show()
lagged.selectExpr("v - v_t-1").show()
