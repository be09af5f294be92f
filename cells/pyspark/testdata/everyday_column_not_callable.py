from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 4), ("a", 6)], ["shop", "sales"])
df.withColumn("before", col("sales").shift(1).over(Window.partitionBy("shop").orderBy("sales"))).show()
