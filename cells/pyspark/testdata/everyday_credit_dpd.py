from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
from functools import reduce
from operator import add, or_
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("L1", 202311, 0), ("L1", 202312, 35), ("L1", 202401, 65), ("L1", 202402, 0), ("L2", 202401, 0)], ["loan", "period", "dpd"])
idx = (F.col("period") / 100).cast("int") * 12 + F.col("period") % 100
feats = [getattr(F, fn)("dpd").over(Window.partitionBy("loan").orderBy(idx).rangeBetween(-n + 1, 0)).alias(f"{fn}_{n}m") for n in (2, 3) for fn in ("max", "avg")]
out = df.select("*", *feats)
names = [c for c in out.columns if c.startswith("max_")]
out.withColumn("total", reduce(add, map(F.col, names))).withColumn("bad", reduce(or_, [F.col(c) > 60 for c in names])).show()
