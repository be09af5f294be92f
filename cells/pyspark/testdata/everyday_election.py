from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
votes = spark.createDataFrame([("N", "Owl", 4100), ("N", "Fox", 3900), ("N", "Elk", 1000), ("S", "Fox", 2500), ("S", "Owl", 2500)], ["seat", "party", "votes"])
w = Window.partitionBy("seat").orderBy(F.desc("votes"), "party")
votes.withColumn("margin", F.col("votes") - F.lead("votes").over(w)).withColumn("second", F.nth_value("party", 2).over(w.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))).withColumn("n", F.row_number().over(w)).filter("n = 1").show()
quotients = votes.groupBy("party").agg(F.sum("votes").alias("v")).crossJoin(spark.range(1, 6).withColumnRenamed("id", "d"))
quotients.withColumn("r", F.rank().over(Window.orderBy((F.col("v") / F.col("d")).desc()))).filter(F.col("r") <= 5).groupBy("party").count().sort("count", ascending=False).show()
