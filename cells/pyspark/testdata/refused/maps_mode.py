from itertools import chain
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
names = {"r": "red", "g": "green"}
lookup = F.create_map([F.lit(x) for x in chain(*names.items())])
df = spark.createDataFrame([(1, "r"), (1, "r"), (1, "g"), (2, "g"), (2, "x"), (2, "x")], ["user", "code"]).withColumn("colour", lookup[F.col("code")])
n = df.withColumn("n", F.count("*").over(Window.partitionBy("user", "code")))
n.withColumn("favourite", F.first("code").over(Window.partitionBy("user").orderBy(F.desc("n")))).dropDuplicates(["user", "code"]).orderBy("user", "code").show()
n.distinct().groupBy("user").agg(F.map_from_entries(F.sort_array(F.collect_list(F.struct("code", "n")))).alias("m")).orderBy("user").show(truncate=False)
df.crosstab("user", "code").orderBy("user_code").show()
