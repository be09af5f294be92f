from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
chart = spark.createDataFrame([(1, "Aria", 90), (1, "Bolero", 80), (1, "Canon", 70), (2, "Canon", 95), (2, "Aria", 85), (2, "Bolero", 10)], ["week", "song", "plays"])
ranked = chart.withColumn("pos", F.rank().over(Window.partitionBy("week").orderBy(F.desc("plays"))))
top = lambda wk: ranked.filter((F.col("week") == wk) & (F.col("pos") <= 2)).select("song")
top(2).subtract(top(1)).show()
top(2).intersect(top(1)).show()
ranked.withColumn("move", F.lag("pos").over(Window.partitionBy("song").orderBy("week")) - F.col("pos")).where("week = 2").show()
