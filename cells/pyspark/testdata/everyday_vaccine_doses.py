from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("p2", "5 Mar 2021", "B"), ("p1", "12 Jan 2021", "A"), ("p1", "2 Feb 2021", "A"), ("p1", "30 Nov 2021", "B")], ["person", "given", "brand"])
df = df.withColumn("given", F.to_date("given", "d MMM yyyy"))
df = df.withColumn("dose", F.concat(F.lit("dose_"), F.row_number().over(Window.partitionBy("person").orderBy("given"))))
df.groupBy("person").pivot("dose").agg(F.first("given").alias("date"), F.first("brand").alias("brand")).show()
df.groupBy("person").pivot("dose").agg(F.min("given")).show()
df.groupBy("brand").agg({"given": "max", "*": "count"}).show()
