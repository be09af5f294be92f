import datetime as dt
from decimal import Decimal
from pyspark.sql import SparkSession, Row, Window, functions as F

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", "1").getOrCreate()
start = dt.date(2024, 2, 26)
values = ["9980.5", "9993.1", "4.7", "19.0", None, "44.4"]
df = spark.createDataFrame([Row(meter="m1", day=start + dt.timedelta(days=i), kwh=v and Decimal(v)) for i, v in enumerate(values)])
w = Window.partitionBy("meter").orderBy("day")
prev = F.last("kwh", True).over(w.rowsBetween(Window.unboundedPreceding, -1))
df = (df.withColumn("used", F.pmod(F.col("kwh") - prev, F.lit(10000)))
        .withColumn("cost", (F.col("used") * 0.31).cast("decimal(8,2)"))
        .withColumn("billed", F.sum("cost").over(w)))
df.show()
print(df.dtypes)
print(df.agg({"cost": "sum"}).first()[0])
