from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([("north","2024-02-27 08:00:00",3),("north","2024-02-29 23:30:00",None),("north","2024-03-01 00:10:00",7),("south","2024-03-01 09:00:00",2),("south","2024-03-01 09:00:00",5)], "lift string, at string, riders int").withColumn("at", F.to_timestamp("at"))
w = Window.partitionBy("lift").orderBy(F.col("at").cast("long")).rangeBetween(-86400, 0)
df.select("*", F.sum("riders").over(w).alias("day"), F.count("riders").over(w), F.round(F.avg("riders").over(w), 1), F.date_format("at", "EEE d MMM")).show(truncate=False)
