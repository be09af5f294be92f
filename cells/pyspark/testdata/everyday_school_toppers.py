from pyspark.sql import *
from pyspark.sql.functions import *
from pyspark.sql.window import *
spark = SparkSession.builder.getOrCreate()
Pupil = Row("name", "house", "maths", "art")
df = spark.createDataFrame([Pupil("Odin", "red", 91, 60), Pupil("Pia", "blue", 78, 95), Pupil("Quy", "red", 91, 72), Pupil("Rui", "blue", 55, 40)])
df = df.withColumn("total", col("maths") + col("art")).withColumn("best", when(greatest("maths", "art") == col("maths"), "maths").otherwise("art"))
df.select("*", rank().over(Window.partitionBy("house").orderBy(desc("maths"))).alias("m"), dense_rank().over(Window.orderBy(desc("total"))).alias("overall")).show(10, False)
df.groupBy("house").max().show()
df.describe(["total"]).show()
