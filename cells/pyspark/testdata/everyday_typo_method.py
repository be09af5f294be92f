from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1)], ["k", "v"])
w = Window.partitionBy("k").orderBy("v")
for attempt in (lambda: df.withcolumn("r", F.rank().over(w)), lambda: df.withColumn("r", F.rank().over("w")), lambda: df.withColumn("r", 1), lambda: df.withColumn("r", F.sum("v").over(Window)), lambda: df.withColumn("r", F.lag("v", F.col("v")).over(w)).show(), lambda: df.withColumn("r", F.rank("v").over(w)), lambda: df.withColumn("r", F.denseRank().over(w)), lambda: df.withColumn("r", df.v.sum().over(w)), lambda: w.rowsBetween(-1), lambda: Window.orderBy("v".desc())):
    try:
        attempt()
        print("fine")
    except Exception as e:
        print(type(e).__name__)
