from pyspark.sql import SparkSession
from pyspark.sql.window import Window
import pyspark.sql.functions as fn
spark = SparkSession.builder.appName("refills").getOrCreate()
rx = spark.createDataFrame([("P1", "statin", "2022-01-01", 30), ("P1", "statin", "2022-01-28", 30), ("P1", "statin", "2022-04-10", 90), ("P2", "insulin", "2022-02-01", 28)], ["pt", "drug", "filled", "supply"])
w = Window.partitionBy("pt", "drug").orderBy("filled")
rx = rx.withColumn("runs_out", fn.expr("date_add(filled, cast(supply as int))"))
rx = rx.withColumn("new_episode", fn.coalesce(fn.datediff("filled", fn.lag("runs_out").over(w)) > 14, fn.lit(True)))
rx = rx.withColumn("episode", fn.count(fn.when(fn.col("new_episode"), 1)).over(w))
rx.groupBy("pt", "drug", "episode").agg(fn.min("filled").alias("start"), fn.max("runs_out").alias("end"), fn.sum("supply")).show()
rx.withColumn("bad", fn.date_add("filled", fn.col("supply"))).show()
