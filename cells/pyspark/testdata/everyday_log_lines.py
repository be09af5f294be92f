from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
text = ["2024-05-01 10:00:01 INFO job=7 start", "  detail one", "2024-05-01 10:00:09 ERROR job=7 failed", "  trace a", "  trace b"]
df = spark.createDataFrame(text, "string").withColumn("n", F.monotonically_increasing_id())
head = F.col("value").rlike(r"^\d{4}-")
df = df.withColumn("entry", F.sum(head.cast("int")).over(Window.orderBy("n"))).withColumn("level", F.last(F.when(head, F.split("value", " ")[2]), ignorenulls=True).over(Window.orderBy("n")))
df.groupBy("entry", "level").agg(F.concat_ws(" |", F.collect_list("value")).alias("text"), F.first(F.regexp_extract("value", r"job=(\d+)", 1)).cast("int").alias("job")).orderBy("entry").show(truncate=50)
