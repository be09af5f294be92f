from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("k", "2021-12-30", 2), ("k", "2022-01-03", 1), ("k", None, 9), ("k", "2022-01-20", 4)], ["kid", "d", "absences"]).withColumn("d", F.col("d").cast("date"))
by_date = Window.partitionBy("kid").orderBy("d").rangeBetween(-7, 0)
by_number = Window.partitionBy("kid").orderBy(F.datediff("d", F.lit("1970-01-01")).desc()).rangeBetween(0, 7)
df.select("d", F.sum("absences").over(by_date).alias("a"), F.sum("absences").over(by_number).alias("b")).show()
