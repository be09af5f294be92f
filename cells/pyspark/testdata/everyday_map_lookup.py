from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
from itertools import chain
rate = {"EUR":1.1,"GBP":1.25}
m = F.create_map([F.lit(x) for x in chain(*rate.items())])
df = spark.createDataFrame([("EUR",10),("GBP",4),("JPY",900)], ["cur","amt"]).withColumn("usd", F.col("amt")*m[F.col("cur")])
df.withColumn("cd", F.cume_dist().over(Window.orderBy("usd"))).withColumn("log", F.log1p("usd")).show()
