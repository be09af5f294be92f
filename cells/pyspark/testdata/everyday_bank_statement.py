from decimal import Decimal
from datetime import date
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
tx = spark.createDataFrame([("A", date(2024, 1, 30), "CR", Decimal("1000.00")), ("A", date(2024, 1, 31), "DR", Decimal("1200.45")), ("A", date(2024, 2, 2), "CR", Decimal("300.10"))], "acct string, day date, kind string, amt decimal(12,2)")
signed = F.when(tx.kind == "DR", -tx.amt).otherwise(tx.amt)
w = Window.partitionBy("acct").orderBy("day")
s = tx.withColumn("close", F.sum(signed).over(w)).withColumn("open", F.lag("close", 1, Decimal("0")).over(w)).withColumn("days", F.coalesce(F.datediff(F.lead("day").over(w), "day"), F.lit(1)))
s = s.withColumn("adb", F.sum(F.col("close") * F.col("days")).over(w) / F.sum("days").over(w)).withColumn("pct", F.col("amt") / F.sum("amt").over(Window.partitionBy("kind")) * 100)
s.show(truncate=False)
s.printSchema()
print(s.tail(1)[0].adb.quantize(Decimal("0.01")))
