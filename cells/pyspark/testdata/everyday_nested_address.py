from pyspark.sql import SparkSession, functions as F, Window as W
from pyspark.sql.types import *

spark = SparkSession.builder.getOrCreate()
schema = StructType([
    StructField("id", IntegerType()),
    StructField("seen", StringType()),
    StructField("address", StructType([StructField("city", StringType()), StructField("zip", StringType())])),
])
df = spark.createDataFrame([(1, "2022-01-01", ("Oslo", "0150")), (1, "2022-06-01", ("Bergen", None)), (2, "2022-02-01", None), (2, "2022-03-01", ("Bodo", "8001"))], schema)
w = W.partitionBy("id").orderBy("seen")
out = df.withColumn("address", F.col("address").withField("previous", F.lag("address.city").over(w)))
out.printSchema()
out.show(truncate=False)
out.select("id", F.col("address").dropFields("zip").alias("a")).select("id", "a.*").show()
