from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1)], ["k", "v"])
for column in (F.rank(), F.count_distinct("v").over(Window.partitionBy("k")), F.sum("w").over(Window.partitionBy("k")), F.ntile(0).over(Window.orderBy("v"))):
    try:
        df.select(column).collect()
    except Exception as e:
        print(str(e).split("]")[0] + "]")
