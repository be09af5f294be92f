from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Chrome", 640), ("Lynx", 1), ("Safari", 190), ("Opera", 24), ("Edge", 50)], ["browser", "hits"])
labelled = df.withColumn("label", when(row_number().over(Window.orderBy(col("hits").desc())) <= 2, col("browser")).otherwise(lit("Other")))
labelled.groupBy("label").agg(sum("hits").alias("hits"), concat_ws("+", collect_list("browser")).alias("of")).withColumn("pct", format_number(col("hits") / sum("hits").over(Window.partitionBy()) * 100, 1)).show()
