from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
games = spark.createDataFrame([(1, "Red", "Blue", "2-1"), (2, "Blue", "Green", "0-0"), (3, "Green", "Red", "3-1"), (4, "Blue", "Red", "1-2")], "round int, home string, away string, score string")
goals = F.split("score", "-")
games = games.withColumn("h", goals.getItem(0).cast("int")).withColumn("a", goals[1].cast("int"))
sides = games.selectExpr("round", "home as team", "h as gf", "a as ga").unionAll(games.selectExpr("round", "away", "a", "h"))
sides = sides.withColumn("pts", F.expr("CASE WHEN gf > ga THEN 3 WHEN gf = ga THEN 1 ELSE 0 END"))
sides = sides.withColumn("form", F.concat_ws("", F.collect_list(F.translate(F.col("pts").cast("string"), "310", "WDL")).over(Window.partitionBy("team").orderBy("round").rowsBetween(-2, 0))))
table = sides.groupBy("team").agg(F.sum("pts").alias("pts"), F.sum(F.col("gf") - F.col("ga")).alias("gd"), F.max_by("form", "round").alias("form"))
table.select(F.rank().over(Window.orderBy(F.desc("pts"), F.desc("gd"))).alias("#"), "*").show()
