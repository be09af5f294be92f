from pyspark.sql import SparkSession
spark = SparkSession.builder.appName("views").getOrCreate()
df = spark.createDataFrame([("north", 12), ("south", 30), ("east", 18)], ["zone", "trucks"])
df.createOrReplaceGlobalTempView("fleet")
spark.sql("select zone, trucks / sum(trucks) over () as share from global_temp.fleet").show()
print(spark.table("global_temp.fleet").count())
print(spark.catalog.dropGlobalTempView("fleet"))
spark.stop()
