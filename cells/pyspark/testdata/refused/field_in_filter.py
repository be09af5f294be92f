from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
spark.range(2).where(F.struct("id").withField("q", F.lit(1)).q == 1).show()
