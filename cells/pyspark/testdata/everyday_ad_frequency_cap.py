from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("u1", "shoe", 0), ("u1", "shoe", 600), ("u1", "soda", 700), ("u1", "shoe", 3500), ("u1", "shoe", 9000), ("u2", "soda", 5)], ["user", "ad", "epoch"])
hour = Window.partitionBy("user").orderBy("epoch").rangeBetween(-3600, Window.currentRow)
out = df.withColumn("ads", F.approx_count_distinct("ad").over(hour)).withColumn("exact", F.size(F.collect_set("ad").over(hour)))
out.withColumn("capped", F.count("ad").over(Window.partitionBy("user", "ad").orderBy("epoch").rangeBetween(-3600, 0)) > 2).withColumn("at", F.from_unixtime("epoch")).show()
