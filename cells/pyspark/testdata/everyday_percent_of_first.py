from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as f
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("de", "1 visit", 900), ("de", "2 trial", 180), ("de", "3 paid", 45), ("fr", "1 visit", 400), ("fr", "2 trial", 0), ("fr", "3 paid", 0)], ["cc", "stage", "n"])
w = Window.partitionBy("cc").orderBy("stage")
df.withColumn("of_first", (f.col("n") / f.first("n").over(w)).cast("decimal(4,3)")).withColumn("step", f.when(f.lag("n").over(w) > 0, f.col("n") / f.lag("n").over(w))).show()
df.groupBy("cc").pivot("stage").max("n").select("cc", f.col("`3 paid`") / f.col("1 visit")).show()
