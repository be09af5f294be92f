from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
from pyspark.sql.types import *
schema = StructType([StructField("race", StringType(), False), StructField("runner", StringType()), StructField("secs", FloatType())])
df = spark.createDataFrame([("5k","Ana",1021.4),("5k","Bo",1021.4),("5k","Cy",1100.25),("10k","Di",2210.1),("10k","Ed",None)], schema)
w = Window.partitionBy("race").orderBy(F.asc_nulls_last("secs"))
out = df.withColumn("place", F.rank().over(w)).withColumn("behind", F.col("secs") - F.first("secs").over(w)).withColumn("medal", F.element_at(F.array(*map(F.lit, ["gold","silver","bronze"])), F.col("place")))
out.printSchema(); out.show()
print({r.runner: r.medal for r in out.collect()})
