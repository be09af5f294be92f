from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
n, rate = 4, 0.01
plan = spark.range(1, n + 1).toDF("month").withColumn("due", F.add_months(F.lit("2024-01-31"), F.col("month").cast("int"))).withColumn("part", F.round(F.lit(1000) / 3 / n, 2))
w = Window.orderBy("month")
plan = plan.withColumn("part", F.when(F.lead("month").over(w).isNull(), F.lit(333.33) - F.sum("part").over(w.rowsBetween(Window.unboundedPreceding, -1))).otherwise(F.col("part")))
plan = plan.withColumn("factor", F.exp(F.sum(F.log(F.lit(1 + rate))).over(w))).withColumn("pv", F.col("part") / (1 + rate) ** F.col("month"))
plan.show()
plan.select(F.format_string("%02d: $%,.2f on %s", "month", "pv", "due").alias("line")).show(truncate=False)
