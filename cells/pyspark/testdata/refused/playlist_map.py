from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as f

spark = SparkSession.builder.getOrCreate()
plays = spark.createDataFrame([("u1", {"rock": 4, "jazz": 9}), ("u2", {"pop": 2}), ("u3", {"folk": 5, "rock": 5, "pop": 1})], ["user", "counts"])
plays.printSchema()
long = plays.select("user", f.explode("counts").alias("genre", "n"))
long.withColumn("r", f.rank().over(Window.partitionBy("user").orderBy(f.desc("n")))).where("r = 1").orderBy("user", "genre").show()
