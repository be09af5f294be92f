from pyspark.sql import SparkSession, Window, functions as F
from pyspark import StorageLevel
spark = SparkSession.builder.config("spark.executor.memory", "1g").getOrCreate()
df = spark.createDataFrame([("t", 2, 8), ("s", 1, 3), ("t", 1, 6), ("s", 2, 3)], ["probe", "seq", "ph"])
ready = df.repartition("probe").sortWithinPartitions("probe", "seq").persist(StorageLevel.MEMORY_AND_DISK)
w = Window.partitionBy("probe").orderBy("seq")
ready.select("*", F.var_samp("ph").over(w).alias("var"), F.regr_slope("ph", "seq").over(w).alias("slope")).coalesce(1).show()
print(ready.is_cached)
ready.unpersist()
