from decimal import Decimal as D
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, D("10.00")), (2, D("-25.50")), (3, D("7.25")), (4, D("1.10"))], ["n", "amount"])
df.printSchema()
w = Window.orderBy("n")
df = df.withColumn("plain", F.sum("amount").over(w)).withColumn("avg", F.avg("amount").over(w))
df = df.withColumn("floored", F.aggregate(F.collect_list(F.col("amount").cast("double")).over(w), F.lit(0.0), lambda acc, x: F.greatest(acc + x, F.lit(0.0))))
df.withColumn("interest", F.round(F.col("plain") * 0.015, 2)).withColumn("text", F.to_char(F.col("amount").cast("decimal(6,2)"), F.lit("S999.99"))).show(truncate=False)
