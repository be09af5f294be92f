from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Ames", [70, 71]), ("Baek", [68, 73]), ("Cruz", [75, 74]), ("Dahl", [66, 70])], ["player", "rounds"])
df = df.withColumn("total", expr("aggregate(rounds, 0L, (a, x) -> a + x)")).withColumn("par", col("total") - 72 * size("rounds"))
board = df.select(concat(when(count("*").over(Window.partitionBy("total")) > 1, "T").otherwise(""), rank().over(Window.orderBy("total"))).alias("Pos"),
                  rpad("player", 6, ".").alias("Player"), format_string("%+d", "par").alias("To par"))
board.show()
