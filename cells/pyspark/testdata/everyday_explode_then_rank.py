from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import explode_outer, split, trim, col, rank, avg, desc
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Brazil", "satire| scifi", 7.9), ("Alien", "scifi|horror", 8.5), ("Untitled", None, 5.0), ("Psycho", "horror", 8.5)], ["film", "tags", "score"])
g = df.withColumn("tag", explode_outer(split("tags", "\\|"))).withColumn("tag", trim(col("tag"))).drop("tags")
g.withColumn("r", rank().over(Window.partitionBy("tag").orderBy(desc("score")))).show()
g.groupBy("tag").agg(avg("score").alias("mean")).show(vertical=True)
