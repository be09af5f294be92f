from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1), ("a", 2)], ["k", "v"])
df.withColumn("r", F.rank().over(Window.partitionBy("k").orderBy("v"))).createOrReplaceTempView("ranked")
spark.sql("CACHE TABLE ranked")
spark.sql("DESCRIBE ranked").show()
spark.sql("SHOW TABLES").show()
print([t.name for t in spark.catalog.listTables()])
