from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a",), ("a",), ("b",)], ["k"]).groupBy("k").count()
df = df.withColumn("rank", F.rank().over(Window.orderBy(df["count"].desc())))
df.filter(df.rank <= 1).show()
df.filter(df.count > 1).show()
