from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
import re
df = spark.createDataFrame([(1, "x", 1.5, 10, None), (1, "y", None, 30, 2)], "DeviceId int, EventName string, CpuLoad double, MemUsed bigint, ErrCount int")
snake = lambda s: re.sub(r"([a-z])([A-Z])", r"\1_\2", s).lower()
df = df.select([F.col(c).alias(snake(c)) for c in df.columns])
numeric = [c for c, t in df.dtypes if t in ("double", "bigint", "int") and not c.endswith("_id")]
w = Window.partitionBy("device_id")
for c in numeric:
    df = df.withColumn(c, F.coalesce(F.col(c), F.avg(c).over(w)))
df.show()
print(dict(df.dtypes))
df.select(sorted(df.columns, reverse=True)[:2]).drop(*numeric[:1]).summary("min", "50%").show()
