from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, split, lag, coalesce, lit, min as mn, rank, expr, floor, format_string
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(101, 10, "0:41:10"), (101, 20, "1:24:02"), (207, 10, "0:39:55"), (207, 20, "1:25:30")], ["bib", "km", "clock"])
p = split("clock", ":")
df = df.withColumn("s", p.getItem(0) * 3600 + p[1] * 60 + p[2])
df = df.withColumn("leg", col("s") - coalesce(lag("s").over(Window.partitionBy("bib").orderBy("km")), lit(0)))
df = df.withColumn("behind", col("s") - mn("s").over(Window.partitionBy("km"))).withColumn("pos", rank().over(Window.partitionBy("km").orderBy("s")))
df.withColumn("pace", format_string("%d:%02d", floor(col("leg") / 600), (col("leg") / 10 % 60).cast("int"))).show()
df.printSchema()
