from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("pine", "A", 4), ("pine", "B", 6), ("ash", "A", 1)], ["wood", "grade", "m3"])
totals = df.groupBy("wood").sum("m3")
totals.withColumn("r", F.rank().over(Window.orderBy(F.col("sum(m3)").desc()))).show()
totals.withColumn("r", F.rank().over(Window.partitionBy("grade").orderBy("sum(m3)"))).show()
