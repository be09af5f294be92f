from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import percent_rank, col, rand
spark = SparkSession.builder.getOrCreate()
ratings = spark.createDataFrame([(u, i, (u * i) % 5 + 1) for u in (1, 2) for i in range(5)], ["user", "item", "stars"])
shuffled = ratings.orderBy(rand(seed=3))
a, b, c = shuffled.randomSplit([0.6, 0.2, 0.2], 1234)
print([d.count() for d in (a, b, c)])
ratings.withColumn("p", percent_rank().over(Window.partitionBy("user").orderBy(rand(9)))).where(col("p") > .7).show()
