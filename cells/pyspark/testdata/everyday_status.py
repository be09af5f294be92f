from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([(i, s) for i, s in enumerate("up up down down down up up".split())], ["t","s"])
w = Window.orderBy("t")
g = df.withColumn("chg", (F.col("s") != F.lag("s",1,"").over(w)).cast("int")).withColumn("run", F.sum("chg").over(w))
g.groupBy("run","s").agg(F.min("t").alias("from"), F.max("t").alias("to"), F.count("*")).orderBy("run").show()
print(g.agg(F.max("run")).collect()[0][0])
