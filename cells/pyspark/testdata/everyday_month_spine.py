from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
subs = spark.createDataFrame([("a", "2024-01-15", "2024-04-02", 10), ("b", "2024-02-01", "2024-02-20", 25), ("c", "2024-03-31", None, 5)], "id string, start string, stop string, fee int").fillna({"stop": "2024-05-01"})
months = subs.withColumn("month", F.explode(F.sequence(F.trunc("start", "MM"), F.trunc("stop", "MM"), F.expr("interval 1 month"))))
mrr = months.groupBy("month").agg(F.sum("fee").alias("mrr"), F.collect_set("id").alias("ids"))
w = Window.orderBy("month")
before = F.lag("ids", 1).over(w)
mrr.select("month", "mrr", F.sort_array(F.array_except(before, "ids")).alias("lost"), F.size(F.array_intersect("ids", before)).alias("kept"), F.size(F.array_distinct(F.flatten(F.collect_list("ids").over(w)))).alias("ever"), (F.col("mrr") - F.first("mrr").over(w)), F.lag("mrr", 2, 0).over(w)).show()
