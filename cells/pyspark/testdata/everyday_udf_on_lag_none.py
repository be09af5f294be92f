from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import udf, lag
from pyspark.sql.types import FloatType
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, 10.0), (2, 11.0), (3, 9.9)], ["q", "cpi"])
prev = lag("cpi").over(Window.orderBy("q"))
safe = udf(lambda a, b: None if b is None else (a - b) / b * 100, FloatType())
df.withColumn("inflation", safe(df.cpi, prev)).show()
df.withColumn("inflation", udf(lambda a, b: (a - b) / b)(df.cpi, prev)).show()
