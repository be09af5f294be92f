from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
e = spark.createDataFrame([("u", 1700000000), ("u", 1700000900), ("u", 1700009000), ("v", 1700000050)], ["user", "epoch"]).withColumn("ts", F.from_unixtime("epoch"))
w = Window.partitionBy("user").orderBy("ts")
e = e.withColumn("new", F.when(F.to_timestamp("ts") > F.lag(F.to_timestamp("ts")).over(w) + F.expr("INTERVAL '30' MINUTE"), 1).otherwise(0)).withColumn("sid", F.md5(F.concat("user", F.sum("new").over(w).cast("string"))))
s = Window.partitionBy("sid")
e.withColumn("length", F.max("epoch").over(s) - F.min("epoch").over(s)).withColumn("entry", F.col("ts") == F.min("ts").over(s)).withColumn("hour", F.hour("ts")).orderBy("user", "ts").show()
e.printSchema()
