import re
from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Oslo", "Q1", "$1,200.50"), ("Oslo", "Q2", "$980"), ("Lima", "Q1", "(45.10)")], ["StoreName", "Fiscal Quarter", "NetProfit ($)"])
snake = lambda s: re.sub(r"(?<!^)(?=[A-Z])", "_", re.sub(r"[^A-Za-z]", "", s)).lower()
df = df.toDF(*map(snake, df.columns))
df = df.withColumn("net_profit", F.translate("net_profit", "($,)", "-").cast("double"))
df.withColumn("ytd", F.sum("net_profit").over(Window.partitionBy("store_name").orderBy("fiscal_quarter"))).show()
