from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
target = spark.createDataFrame([(1, "red", 10), (2, "blue", 10)], ["id", "colour", "ts"])
changes = spark.createDataFrame([(2, "teal", 11, "U"), (2, "navy", 12, "U"), (3, "pink", 11, "I"), (1, None, 13, "D")], ["id", "colour", "ts", "op"])
latest = changes.withColumn("mx", F.max("ts").over(Window.partitionBy("id"))).where(F.col("ts") == F.col("mx"))
final = target.join(latest, "id", "left_anti").unionByName(latest.where(~F.col("op").isin("D")), allowMissingColumns=True)
final.show()
final.printSchema()
