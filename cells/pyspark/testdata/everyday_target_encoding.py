from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(i, "abc"[i * i % 3], i % 2) for i in range(12)], "id long, cat string, y int")
train, test = df.randomSplit(weights=[0.8, 0.2], seed=200)
w = Window.partitionBy("cat")
prior = train.agg(F.avg("y")).collect()[0][0]
enc = train.withColumn("te", (F.sum("y").over(w) - F.col("y") + 2 * prior) / (F.count("y").over(w) - 1 + 2))
enc.withColumn("fold", F.abs(F.hash("id")) % 3).orderBy("id").show()
print("Training rows: " + str(train.count()), "| test rows: %d" % test.count())
