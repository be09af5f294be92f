from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import avg
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, 3.0), (2, 5.0), (3, 4.0)], ["wk", "kg"])
df.withColumn("a", avg("kg").over(Window.orderBy("wk").rowsBetween(-1, 1))).show()
df.withColumn("a", avg("kg").over(Window.orderBy("wk").rowsBetween("unboundedPreceding", "currentRow"))).show()
