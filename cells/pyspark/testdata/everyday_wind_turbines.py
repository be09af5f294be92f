from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
import math
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("t1", i, float(d), s) for i, (d, s) in enumerate([(350, 5.0), (10, 6.5), (20, float("nan")), (200, 7.0)])], ["unit", "i", "deg", "speed"])
w = Window.partitionBy("unit").orderBy("i").rowsBetween(-1, 0)
rad = F.col("deg") * math.pi / 180
df.select("i", F.round(F.degrees(F.atan2(F.avg(F.sin(rad)).over(w), F.avg(F.cos(rad)).over(w))), 1).alias("heading"),
          F.max("speed").over(w).alias("gust"), F.avg(F.nanvl("speed", F.lit(None))).over(w).alias("mean")).show()
df.na.fill(0.0).agg(F.sum("speed")).show()
