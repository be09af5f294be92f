from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([["Zoë", "東京", 1e7, 0.00001], ["A very long customer name indeed", "x\ty", 123456789.0, None]]).toDF("name", "city", "big", "small")
df = df.withColumn("share", F.col("big") / F.sum("big").over(Window.partitionBy())).withColumn("n", F.row_number().over(Window.orderBy(F.length("name"))))
df.show()
df.show(1, truncate=5, vertical=True)
print(df.select("n", "share").toJSON().collect())
print(spark.sparkContext.appName is not None)
