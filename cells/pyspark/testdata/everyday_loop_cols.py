from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([(d, float(d*d % 7), d % 3) for d in range(1,8)], ["d","v","g"])
for n in (2,3):
    for name, fn in {"min":F.min,"max":F.max,"sd":F.stddev}.items():
        df = df.withColumn(f"{name}{n}", F.round(fn("v").over(Window.orderBy("d").rowsBetween(1-n,0)), 3))
df.na.fill(-1).select([c for c in df.columns if c != "g"]).show(5)
