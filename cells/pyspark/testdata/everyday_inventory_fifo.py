import datetime as dt
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
start = dt.datetime(2024, 1, 30, 8, 30)
lots = spark.createDataFrame([("bolt", start + dt.timedelta(days=i, hours=5 * i), q, c) for i, (q, c) in enumerate([(10, 1.25), (20, 1.4), (15, 1.1)])], "sku: string, at: timestamp, qty: int, cost: float")
need = 24
before = F.coalesce(F.sum("qty").over(Window.partitionBy("sku").orderBy("at").rowsBetween(Window.unboundedPreceding, -1)), F.lit(0))
used = lots.withColumn("take", F.greatest(F.lit(0), F.least(F.col("qty"), need - before))).withColumn("value", F.col("take") * F.col("cost"))
used = used.withColumn("month", F.date_trunc("month", "at")).withColumn("due", F.col("at") + F.expr("INTERVAL 2 DAYS")).withColumn("money", F.col("value").cast("decimal(8,2)"))
used.orderBy("at").show()
used.printSchema()
total, = used.agg(F.sum("money")).first()
print(f"{'COGS':<10}{total:>10,.2f}", type(total).__name__)
print(used.orderBy("at").first())
