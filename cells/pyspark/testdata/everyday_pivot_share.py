from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
sales = spark.createDataFrame([("N", "2023-01-10", 120), ("N", "2023-04-02", 80), ("N", "2023-05-20", 30), ("S", "2023-02-11", 50), ("S", "2023-11-30", 75)], ["region", "d", "amt"])
q = sales.groupBy("region", F.concat(F.lit("Q"), F.quarter("d")).alias("q")).agg(F.sum("amt").alias("amt"))
q = q.withColumn("pct", F.round(F.col("amt") * 100 / F.sum("amt").over(Window.partitionBy("region")), 1))
wide = q.groupBy("region").pivot("q").agg(F.first("amt").alias("amt"), F.max("pct")).na.fill(0)
wide.orderBy("region").show()
p = q.groupBy("region").pivot("q", ["Q1", "Q2", "Q3"]).sum("amt")
p.selectExpr("region", "stack(3, 'Q1', Q1, 'Q2', Q2, 'Q3', Q3) as (quarter, amt)").orderBy("region", "quarter").show()
p.unpivot("region", ["Q1", "Q2"], "q", "v").orderBy("region", "q").show()
sales.rollup("region").agg(F.sum("amt"), F.grouping_id()).orderBy(F.col("region").asc_nulls_last()).show()
