from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
q = spark.createDataFrame([(1, "N", 6.1, 0), (2, "N", 4.0, 5), (3, "N", 3.2, 30), (4, "S", 5.0, 2), (5, "N", 6.5, 100)], ["id", "zone", "mag", "hr"])
a, b = q.alias("a"), q.alias("b")
joined = a.join(b, [F.col("a.zone") == F.col("b.zone"), F.col("b.hr").between(F.col("a.hr") + 1, F.col("a.hr") + 48)], "left").groupBy("a.id").agg(F.count("b.id").alias("after"))
win = q.select("id", F.count("*").over(Window.partitionBy("zone").orderBy("hr").rangeBetween(1, 48)).alias("after"))
joined.show()
print("same:", joined.exceptAll(win).count() == 0 and sorted(joined.collect()) == sorted(win.collect()))
