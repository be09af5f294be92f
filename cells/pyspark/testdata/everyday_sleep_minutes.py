from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("2022-09-01 23:10", "light"), ("2022-09-01 23:55", "deep"), ("2022-09-02 01:20", "light"), ("2022-09-02 06:45", "awake")], ["at", "stage"])
df = df.withColumn("at", F.to_timestamp("at")).withColumn("until", F.lead("at").over(Window.orderBy("at")))
df = df.withColumn("mins", (F.col("until").cast("long") - F.col("at").cast("long")) / 60)
df.groupBy("stage").agg(F.sum("mins").alias("mins")).withColumn("hhmm", F.expr("printf('%02d:%02d', int(mins div 60), int(mins % 60))")).show()
