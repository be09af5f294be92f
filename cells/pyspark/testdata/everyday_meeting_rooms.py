from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
m = spark.createDataFrame([("r1", "09:00", "10:00"), ("r1", "09:30", "09:45"), ("r1", "11:00", "12:15")], ["room", "s", "e"])
minutes = lambda c: F.substring(c, 1, 2).cast("int") * 60 + F.substring(c, -2, 2).cast("int")
w = Window.partitionBy("room").orderBy("s").rowsBetween(Window.unboundedPreceding, -1)
free = m.withColumn("busy_until", F.max("e").over(w)).where(F.col("s") > F.col("busy_until")).select("room", F.col("busy_until").alias("from"), F.col("s").alias("to"), (minutes("s") - minutes("busy_until")).alias("free"))
free.show()
print(free.toJSON().first())
