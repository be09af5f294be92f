from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(c,) for c in "fedcba"], ["letter"]).repartition(2, "letter")
df = df.withColumn("mid", F.monotonically_increasing_id())
df.withColumn("n", F.row_number().over(Window.orderBy("mid"))).orderBy("n").show()
