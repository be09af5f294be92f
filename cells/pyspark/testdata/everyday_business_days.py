from pyspark.sql import SparkSession, Window, functions as F
import datetime
spark = SparkSession.builder.getOrCreate()
holidays = [datetime.date(2024, 12, 25), datetime.date(2024, 12, 26)]
cal = spark.createDataFrame([("2024-12-20", "2024-12-31")], ["a", "b"]).select(F.explode(F.sequence(F.to_date("a"), F.to_date("b"), F.expr("interval 1 day"))).alias("d"))
cal = cal.withColumn("open", (F.weekday("d") < 5) & ~F.col("d").isin(holidays))
w = Window.orderBy("d")
cal.withColumn("bd", F.sum(F.col("open").cast("int")).over(w)).withColumn("next_open", F.min(F.when(F.col("open"), F.col("d"))).over(w.rowsBetween(1, Window.unboundedFollowing))).show()
