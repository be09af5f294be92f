from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, last, explode, expr

spark = SparkSession.builder.getOrCreate()
rates = spark.createDataFrame([("USD", "2024-05-03", 1.07), ("GBP", "2024-05-03", 0.85), ("USD", "2024-05-06", 1.08)], ["ccy", "d", "rate"]).withColumn("d", col("d").cast("date"))
days = spark.sql("select explode(sequence(date'2024-05-03', date'2024-05-06')) d")
grid = rates.select("ccy").distinct().crossJoin(days)
grid.show()
full = grid.join(rates, on=["ccy", "d"], how="left")
full.show()
full.withColumn("rate", last("rate", ignorenulls=True).over(Window.partitionBy("ccy").orderBy("d"))).groupBy("d").pivot("ccy").agg(expr("first(rate)")).show()
