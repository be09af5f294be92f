from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
closes = [44.3, 44.1, 44.2, 43.6, 44.3, 44.8, 45.1, 45.4, 45.0]
df = spark.createDataFrame(list(zip(range(len(closes)), closes)), ["t", "close"])
w = Window.orderBy("t")
span = w.rowsBetween(-2, Window.currentRow)
delta = F.col("close") - F.lag("close").over(w)
df = df.withColumns({"gain": F.greatest(delta, F.lit(0)), "loss": F.abs(F.least(delta, F.lit(0)))})
df = df.withColumn("rsi", 100 - 100 / (1 + F.try_divide(F.avg("gain").over(span), F.avg("loss").over(span))))
df = df.withColumn("upper", F.avg("close").over(span) + 2 * F.stddev("close").over(span))
df.select([F.round(c, 2).alias(c) for c in df.columns]).show()
df.summary("min", "50%", "max").select("summary", "close", "rsi").show()
