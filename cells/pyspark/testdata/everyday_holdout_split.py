from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.window import Window

spark = SparkSession.builder.appName("split").getOrCreate()
df = spark.createDataFrame([(i % 3, i, float(i * 7 % 11)) for i in range(18)], ["store", "day", "sold"])
df = df.withColumn("yesterday", F.lag("sold").over(Window.partitionBy("store").orderBy("day"))).dropna()
train, test = df.randomSplit([0.7, 0.3], seed=42)
print(train.count(), test.count())
test.show()
df.sample(fraction=0.4, seed=7).show()
