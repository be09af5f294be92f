from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, lit, concat_ws, count
spark = SparkSession.builder.getOrCreate()
tree = spark.createDataFrame([("root", None), ("docs", "root"), ("src", "root"), ("lib", "src"), ("util", "lib")], ["node", "parent"])
level = tree.filter("parent is null").select("node", lit(0).alias("depth"), col("node").alias("path"))
result = level
while True:
    level = tree.alias("c").join(level.alias("p"), col("c.parent") == col("p.node")).select("c.node", (col("depth") + 1).alias("depth"), concat_ws("/", "path", "c.node").alias("path"))
    if level.rdd.isEmpty():
        break
    result = result.union(level)
result.withColumn("peers", count("*").over(Window.partitionBy("depth")) - 1).orderBy("path").show(truncate=False)
