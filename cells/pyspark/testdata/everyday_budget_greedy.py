from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
people = spark.createDataFrame([(1, "Junior", 10000), (9, "Junior", 15000), (2, "Senior", 20000), (11, "Senior", 16000), (13, "Senior", 50000), (4, "Junior", 40000)], "id long, level string, pay long")
BUDGET = 70_000
running = people.withColumn("run", F.sum("pay").over(Window.partitionBy("level").orderBy("pay", "id").rowsBetween(Window.unboundedPreceding, Window.currentRow))).persist()
seniors = running.filter(f"level = 'Senior' AND run <= {BUDGET}")
left = BUDGET - (seniors.select(F.max("run")).first()[0] or 0)
hired = seniors.union(running.filter((running.level == "Junior") & (running.run <= left)))
hired.orderBy(F.col("level").desc(), "run").show()
print("left:", f"${left:,}", "ids:", sorted(r[0] for r in hired.select("id").collect()))
running.unpersist()
spark.stop()
