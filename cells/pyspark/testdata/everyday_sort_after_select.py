from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Ann Lee", "a.b", 3, True), ("Bob", "c", 1, False), ("Cy", "c", 2, None)], ["Full Name", "x.y", "Score", "ok"])
w = Window.partitionBy("`x.y`").orderBy("SCORE")
df.select("Full Name", F.rank().over(w).name("rank #")).orderBy("score").show()
df.select(F.col("full name"), F.max("ok").over(w), F.sum(F.col("ok").cast("int")).over(w).alias("n")).where(F.col("Score").isin(1, 2) & ~F.col("Full Name").like("A%")).sort("n").show(truncate=0)
df.toDF(*[c.lower().replace(" ", "_").replace(".", "_") for c in df.columns]).show(2, False)
df.select(F.sum("ok").over(w)).show()
