from pyspark.sql import SparkSession
from pyspark.sql.window import Window
import pyspark.sql.functions as func
import sys
spark = SparkSession.builder.appName("revenue").getOrCreate()
df = spark.createDataFrame([("Slim", "phone", 6000), ("Basic", "tablet", 1500), ("Small", "tablet", 5500), ("Fold", "phone", 3000), ("Flex", "phone", 6000)], ["product", "category", "revenue"])
spec = Window.partitionBy(df["category"]).orderBy(df["revenue"].desc()).rangeBetween(-sys.maxsize, sys.maxsize)
gap = func.max(df["revenue"]).over(spec) - df["revenue"]
df.select(df["product"], df["category"], gap.alias("gap")).sort("category", "gap", "product").show()
df.select("product", gap).sort("product").show(truncate=False)
