from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
prices = [("ACME", f"2024-05-{d:02d}", p) for d, p in enumerate([10.0, 10.4, 10.1, 11.3, 12.9, 12.2, 11.8, 13.5], start=1)]
df = spark.createDataFrame(prices, ["ticker", "date", "close"]).withColumn("date", F.col("date").cast("date"))
w = Window.partitionBy("ticker").orderBy("date")
for n in (3, 5):
    frame = w.rowsBetween(-(n - 1), Window.currentRow)
    df = df.withColumn(f"sma_{n}", F.when(F.count("close").over(frame) == n, F.avg("close").over(frame)))
df = df.withColumns({
    "ret": F.log(F.col("close") / F.lag("close").over(w)),
    "delta": F.col("close") - F.lag("close", 1).over(w),
})
last3 = w.rowsBetween(-2, 0)
gain = F.avg(F.greatest("delta", F.lit(0))).over(last3)
loss = F.avg(F.abs(F.least("delta", F.lit(0)))).over(last3)
df = df.withColumn("rsi", F.round(100 - 100 / (1 + F.try_divide(gain, loss)), 1)).withColumn("vol", F.stddev_pop("ret").over(last3) * F.sqrt(F.lit(252)))
df.orderBy("date").show(truncate=False)
