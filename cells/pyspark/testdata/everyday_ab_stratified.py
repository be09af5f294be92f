from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, ntile, count, avg
spark = SparkSession.builder.getOrCreate()
users = spark.range(40).withColumn("spend", (col("id") * 37 % 101).cast("double")).withColumn("tier", ntile(4).over(Window.orderBy("spend")))
picked = users.sampleBy("tier", fractions={1: 0.2, 2: 0.2, 3: 0.5, 4: 1}, seed=11)
picked.groupBy("tier").agg(count("*").alias("n"), avg("spend")).orderBy("tier").show()
users.sample(False, 0.1, 3).show()
