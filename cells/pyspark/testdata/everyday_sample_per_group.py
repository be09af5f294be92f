from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.range(12).withColumn("label", F.when(F.col("id") < 8, "neg").otherwise("pos"))
picked = df.withColumn("n", F.row_number().over(Window.partitionBy("label").orderBy(F.rand(42)))).where("n <= 2")
picked.orderBy("label", "n").show()
df.withColumn("fold", F.ntile(3).over(Window.partitionBy("label").orderBy(F.xxhash64("id")))).groupBy("fold").agg(F.sort_array(F.collect_list("id")).alias("ids"), F.count_if(F.col("label") == "pos")).orderBy("fold").show(truncate=False)
