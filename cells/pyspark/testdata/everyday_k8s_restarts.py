import json
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
raw = [json.dumps({"pod": p, "t": t, "status": {"restarts": r}}) for p, t, r in [("api-1", 1, 0), ("api-1", 2, 3), ("db-0", 1, 1), ("db-0", 2, 1)]]
df = spark.createDataFrame(raw, "string")
df = df.select(F.json_tuple("value", "pod", "t").alias("pod", "t"), F.get_json_object("value", "$.status.restarts").cast("int").alias("restarts"))
df.withColumn("new", F.col("restarts") - F.lag("restarts", default=0).over(Window.partitionBy("pod").orderBy("t"))).show()
