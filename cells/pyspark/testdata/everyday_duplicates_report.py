from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("A@x.com ", "Al", "2024-01-01"), ("a@x.com", "Al B", None), ("b@y.org", None, "2024-03-01"), (None, "Cy", "2024-02-01"), (None, "Cy", "2024-02-01")], ["email", "name", "seen"])
key = F.lower(F.trim(F.col("email")))
filled = sum(F.col(c).isNotNull().cast("integer") for c in df.columns)
flagged = df.select("*", F.count("*").over(Window.partitionBy(df.columns)).alias("copies"), F.row_number().over(Window.partitionBy(key).orderBy(filled.desc(), F.col("seen").desc_nulls_last())).alias("rn"), F.dense_rank().over(Window.orderBy(key)).alias("person"))
flagged.orderBy("person", "rn").na.fill({"email": "?", "name": "unknown"}).show()
flagged.agg(*[(1 - F.count(c) / F.count("*")).alias(c + "_missing") for c in df.columns]).show()
print("removed", df.count() - flagged.where("rn = 1").count(), "of", df.count())
