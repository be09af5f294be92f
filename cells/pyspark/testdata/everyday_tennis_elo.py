from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
games = spark.createDataFrame([(1, "Nia", "Oz", "6-4 6-2"), (2, "Oz", "Pat", "7-6 3-6 6-1"), (3, "Nia", "Pat", "6-0 6-0"), (4, "Pat", "Nia", "6-4 7-5")], ["game", "winner", "loser", "score"])
sides = games.select("game", F.size(F.split("score", " ")).alias("sets"), F.explode(F.array(
    F.struct(F.col("winner").alias("player"), F.lit("W").alias("result")),
    F.struct(F.col("loser").alias("player"), F.lit("L").alias("result")))).alias("s")).select("game", "sets", "s.*")
w = Window.partitionBy("player").orderBy("game")
form = sides.withColumn("form", F.array_join(F.reverse(F.collect_list("result").over(w.rowsBetween(-2, 0))), "")) \
    .withColumn("win_rate", F.format_string("%.0f%%", F.avg((F.col("result") == "W").cast("int")).over(w) * 100))
form.show()
form.groupBy("player").agg(F.last("form").alias("form"), F.sum("sets")).show()
