from pyspark.sql import *
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([Row(k="a", v=3), Row(k="a", v=4)])
df.withColumn("m", max(df.v).over(Window.partitionBy(df.k))).withColumn("a", abs(df.v - 10)).show()
values = [r.v for r in df.collect()]
print(max(values))
