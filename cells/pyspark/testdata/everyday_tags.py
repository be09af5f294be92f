from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.createDataFrame([("a",1,"x,y"),("a",2,"y,z"),("b",1,""),("b",2,"x")], ["u","n","tags"])
w = Window.partitionBy("u").orderBy("n")
df.withColumn("seen", F.array_distinct(F.flatten(F.collect_list(F.split("tags", ",")).over(w)))).withColumn("new", F.array_except("seen", F.coalesce(F.lag("seen").over(w), F.array()))).withColumn("k", F.size("seen")).show()
