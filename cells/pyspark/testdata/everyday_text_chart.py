from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Jan", 1, 3), ("Feb", 2, 5), ("Mar", 3, 2)], ["month", "m", "signups"])
df = df.withColumn("members", F.sum("signups").over(Window.orderBy("m")))
xs, ys = zip(*df.select("month", "members").collect())
for x, y in zip(xs, ys):
    print(x.ljust(4) + "*" * y)
df.createOrReplaceTempView("growth")
print([t.name for t in spark.catalog.listTables() if t.name == "growth"])
