from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import dense_rank
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([["Etna", 3357], ["Hekla", 1491]], schema=["volcano", "m"])
df.orderBy("m", ascending=False).show(1)
w = Window.orderBy("m", ascending=False)
df.withColumn("r", dense_rank().over(w)).show()
