from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
events = spark.createDataFrame([
    ("u1", "2024-06-01T09:00:00", "https://shop.example/home?ref=mail"), ("u1", "2024-06-01T09:10:30", "https://shop.example/item/42"),
    ("u1", "2024-06-01T11:00:00", "https://shop.example/cart"), ("u2", "2024-06-01T23:59:00", "https://shop.example/home"),
    ("u2", "2024-06-02T00:04:10", "https://shop.example/item/7")], ["user", "ts", "url"])
events = events.withColumn("ts", F.to_timestamp("ts")).withColumn("page", F.regexp_extract("url", r"example/(\w+)", 1))
w = Window.partitionBy("user").orderBy("ts")
s = (events.withColumn("gap", F.col("ts").cast("long") - F.lag("ts").over(w).cast("long"))
     .withColumn("iv", F.col("ts") - F.lag("ts").over(w))
     .withColumn("new", (F.col("gap").isNull() | (F.col("gap") > 30 * 60)).cast("int"))
     .withColumn("session", F.concat_ws("-", "user", F.lpad(F.sum("new").over(w).cast("string"), 3, "0"))))
s.drop("url").orderBy("user", "ts").show(truncate=False)
s.groupBy("session").agg(F.min("ts").alias("start"), F.array_join(F.sort_array(F.collect_list("page")), " > ").alias("pages"), F.countDistinct("page")).orderBy("session").show(truncate=False)
print(s.select("iv").orderBy("user", "ts").collect())
