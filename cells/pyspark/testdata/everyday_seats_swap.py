from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
seats = spark.createDataFrame(list(enumerate(["Abe", "Dot", "Eli", "Gus", "Jo"], 1)), ["id", "student"])
w = Window.orderBy("id")
seats.select("id", F.coalesce(F.when(F.col("id") % 2 == 1, F.lead("student").over(w)).otherwise(F.lag("student").over(w)), "student").alias("student")).show()
nums = spark.createDataFrame(zip(range(1, 8), [1, 1, 1, 2, 1, 2, 2]), "id int, num int")
nums.withColumn("three", (F.lag("num").over(w) == F.col("num")) & (F.lead("num").over(w) == F.col("num"))).filter(F.col("three") == True).select(F.col("num").alias("Consecutive")).distinct().show()
