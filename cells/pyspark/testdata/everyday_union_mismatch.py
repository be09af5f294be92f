from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
old = spark.createDataFrame([(1, "gold", 1)], ["id", "plan", "v"])
new = spark.createDataFrame([(1, "free", 2), (2, "gold", 1)], ["id", "plan", "v"])
w = Window.partitionBy("id").orderBy(F.desc("v"))
merged = old.union(new).withColumn("rn", F.row_number().over(w))
merged.filter("rn == 1").show()
merged.union(new).show()
