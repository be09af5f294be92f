from pyspark.sql import SparkSession
from pyspark.sql.functions import col, rank, dense_rank, row_number, ntile, percent_rank
from pyspark.sql.window import Window
spark = SparkSession.builder.master("local[1]").appName("dealers").getOrCreate()
df = spark.createDataFrame([("Fremont", "Civic", 10), ("Fremont", "Accord", 15), ("Fremont", "CRV", 7), ("Dublin", "Civic", 20), ("Dublin", "Accord", 10), ("Dublin", "CRV", 10)], ["city", "car_model", "quantity"])
spec = Window.partitionBy("city").orderBy(col("quantity").desc())
for f in (row_number, rank, dense_rank, percent_rank):
    df = df.withColumn(f.__name__, f().over(spec))
df.withColumn("half", ntile(2).over(spec)).show(truncate=False)
df.groupBy("car_model").agg({"quantity": "avg", "rank": "min"}).show()
