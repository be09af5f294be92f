from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("x", 2024, w, n) for w, n in [(1, 5), (2, 8), (4, 3), (5, 9)]], "sku string, y int, week int, n int")
df.createOrReplaceGlobalTempView("weekly")
spark.sql("select week, sum(n) over (partition by sku order by week range between 2 preceding and current row) s from global_temp.weekly").show()
spark.catalog.dropGlobalTempView("weekly")
