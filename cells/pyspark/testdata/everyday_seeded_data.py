import random
from datetime import datetime, timedelta
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
random.seed(7)
base = datetime.strptime("2024-01-01", "%Y-%m-%d")
data = [(random.choice("ABC"), base + timedelta(minutes=random.randint(0, 20000)), round(random.uniform(5, 200), 2)) for _ in range(200)]
df = spark.createDataFrame(data, ["card", "ts", "amt"]).repartition("card").cache()
hours = lambda n: n * 3600
w = Window.partitionBy("card").orderBy(F.col("ts").cast("long")).rangeBetween(-hours(24), -1)
z = (F.col("amt") - F.avg("amt").over(w)) / F.stddev("amt").over(w)
flagged = df.withColumn("z", z).withColumn("n", F.count("amt").over(w)).filter("n >= 3 and abs(z) > 2")
flagged.orderBy(F.abs("z").desc()).show(5)
print(flagged.count(), df.rdd.getNumPartitions() > 0)
print(flagged.groupBy("card").count().orderBy("card").toJSON().collect())
