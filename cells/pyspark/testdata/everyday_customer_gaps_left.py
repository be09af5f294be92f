from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
owners = spark.createDataFrame([(3, "Vera"), (1, "Walt"), (2, "Xia")], ["owner_id", "name"])
visits = spark.createDataFrame([(1, "2023-02-01", 80.0), (3, "2023-01-15", 45.5), (1, "2023-06-01", 20.0)], ["owner_id", "visit", "bill"])
df = owners.join(visits, owners.owner_id == visits.owner_id, how="left").drop(visits.owner_id)
w = Window.partitionBy(owners.owner_id).orderBy(F.col("visit").desc_nulls_last())
df.withColumn("recency", F.row_number().over(w)).withColumn("lifetime", F.sum("bill").over(Window.partitionBy("owner_id"))).fillna({"lifetime": 0, "visit": "never"}).show()
