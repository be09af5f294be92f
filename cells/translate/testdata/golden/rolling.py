from datetime import date

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

orders = spark.createDataFrame(
    [
        ("Ada", date(2024, 1, 1), 30),
        ("Ada", date(2024, 3, 30), 12),
        ("Bo", date(2024, 2, 2), 7),
    ],
    "customer string, day date, spend int",
)

history = Window.partitionBy("customer").orderBy(F.unix_date("day"))
history2 = Window.partitionBy("customer").orderBy("day")

result = (
    orders.groupBy("customer", "day")
    .agg(F.sum("spend").alias("spent"))
    .filter(F.col("spent") > 0)
    .withColumn("spent_90d", F.sum("spent").over(history.rangeBetween(-89, 0)))
    .withColumn("gap", F.datediff("day", F.lag("day").over(history2)))
    .orderBy("customer", "day")
)
result.show()
