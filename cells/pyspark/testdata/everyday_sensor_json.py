from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.sql.types import *
schema = StructType([StructField("device", StringType()), StructField("at", TimestampType()), StructField("reading", StructType([StructField("temp", DoubleType()), StructField("ok", BooleanType())]))])
raw = spark.createDataFrame(['{"device":"d1","at":"2024-01-01T00:00:00","reading":{"temp":20,"ok":true}}', '{"device":"d1","at":"2024-01-01T00:05:00","reading":{"temp":31.5}}', '{"device":"d1","at":"2024-01-01T00:10:00"}'], StringType())
df = raw.select(F.from_json(F.col("value"), schema).alias("m")).select("m.*")
df.printSchema()
w = Window.partitionBy("device").orderBy("at")
df.withColumn("jump", F.abs(F.col("reading.temp") - F.lag("reading.temp").over(w)) > 10).withColumn("before", F.lag("reading").over(w)).show(truncate=False)
