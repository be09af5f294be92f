from pyspark.sql import SparkSession
from pyspark.sql import functions as F, types as T
from pyspark.sql.window import Window

spark = SparkSession.builder.getOrCreate()
msgs = spark.createDataFrame([
    ("t9", "client", 100, "Hi, my  order is LATE!!"), ("t9", "client", 130, "hello?"), ("t9", "agent", 400, "Sorry about that"),
    ("t2", "client", 50, "refund pls"), ("t2", "agent", 65, "Done :)"), ("t2", "client", 90, None)], "ticket string, role string, t long, body string")
w = Window.partitionBy("ticket").orderBy("t")
turns = (msgs
    .withColumn("turn", F.sum((F.col("role") != F.lag("role", 1, "").over(w)).cast(T.IntegerType())).over(w))
    .groupBy("ticket", "turn", "role")
    .agg(F.min("t").alias("t"), F.concat_ws(" / ", F.collect_list(F.initcap(F.regexp_replace("body", r"\s+", " ")))).alias("text")))
turns.show(truncate=False)
turns.withColumn("wait", F.lead("t").over(w) - F.col("t")).filter(F.col("role") == "client").show(truncate=25)
msgs.withColumn("roles", F.collect_set("role").over(Window.partitionBy("ticket"))).select("ticket", "roles").show()
