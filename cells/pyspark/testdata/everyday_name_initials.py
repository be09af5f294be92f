from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, lower, concat, substring, row_number, when, lit, length, regexp_extract
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(3, "Émile", "Zola"), (1, "Jane", "Doe"), (2, "John", "Doe"), (4, "Jo", "doe")], ["id", "first", "last"])
base = lower(concat(substring("first", 1, 1), "last"))
n = row_number().over(Window.partitionBy(base).orderBy("id"))
df.withColumn("login", concat(base, when(n > 1, n.cast("string")).otherwise(lit("")), lit("@corp.example"))).sort("id").show(truncate=False)
