from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("9/1/2020", 1), ("10/1/2020", 2), ("1/1/2021", 4)], ["d", "n"])
df.withColumn("wrong", F.sum("n").over(Window.orderBy("d"))).show()
df.withColumn("right", F.sum("n").over(Window.orderBy(F.to_date("d", "M/d/yyyy")))).show()
df.withColumn("right", F.sum("n").over(Window.orderBy(F.to_date("d", "MM/dd/yyyy")))).show()
