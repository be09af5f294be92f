from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
quotes = spark.createDataFrame([("valve", "Zed", 4.2), ("gasket", "Ace", 0.3), ("valve", "Ace", 3.9), ("gasket", "Moe", 0.35), ("pump", "Zed", None)], ["part", "vendor", "price"])
print("with a window")
quotes.withColumn("best", F.min_by("vendor", "price").over(Window.partitionBy("part"))).show()
print("with groupBy")
quotes.groupBy("part").agg(F.min_by("vendor", "price"), F.min("price")).show()
print("with dropDuplicates")
quotes.orderBy("price").dropDuplicates(["part"]).show()
