from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.sql.functions import col
m = spark.range(0, 15).select(F.expr("add_months(date'2023-01-01', cast(id as int))").alias("month"), (100 + col("id") * col("id")).alias("rev"))
q = m.groupBy(F.year("month").alias("y"), F.quarter("month").alias("q")).agg(F.sum("rev").alias("rev"), F.lag(F.sum("rev")).over(Window.orderBy(F.min("month"))).alias("before"))
q.withColumn("yoy", F.format_number((col("rev") / F.lag("rev").over(Window.partitionBy("q").orderBy("y")) - 1) * 100, 1)).withColumn("ytd", F.sum("rev").over(Window.partitionBy("y").orderBy("q"))).orderBy(col("y").desc(), col("q").desc()).show()
m.withColumn("ttm", F.sum("rev").over(Window.orderBy(F.year("month") * 12 + F.month("month")).rangeBetween(-11, 0))).filter(col("month").between("2023-12-01", "2024-02-01")).show()
