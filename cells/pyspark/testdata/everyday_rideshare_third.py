from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StructType, IntegerType, DoubleType, StringType
spark = SparkSession.builder.getOrCreate()
schema = StructType().add("user_id", IntegerType()).add("spend", DoubleType()).add("at", StringType())
df = spark.createDataFrame([(111, 100.5, "01/08/2022 12:00:00"), (111, 55.0, "01/10/2022 12:00:00"), (121, 36.0, "01/18/2022 12:00:00"), (111, 89.6, "02/05/2022 12:00:00")], schema)
df = df.withColumn("at", F.to_timestamp("at", "MM/dd/yyyy HH:mm:ss"))
df.withColumn("n", F.row_number().over(Window.partitionBy("user_id").orderBy("at"))).filter("n = 3").select("user_id", "spend", "at").show()
df.groupBy(F.year("at").alias("y"), F.month("at").alias("m")).agg(F.sum("spend").alias("s")).withColumn("cum", F.sum("s").over(Window.orderBy("y", "m"))).show()
