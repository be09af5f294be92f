from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
homes = spark.createDataFrame([("h2", 5, 5), ("h1", 0, 1)], ["home", "x", "y"])
schools = spark.createDataFrame([("north", 0, 9), ("south", 1, 0), ("east", 8, 4)], ["school", "sx", "sy"])
near = (homes.crossJoin(F.broadcast(schools))
        .withColumn("dist", F.hypot(F.col("x") - F.col("sx"), F.col("y") - F.col("sy")))
        .withColumn("k", F.row_number().over(Window.partitionBy("home").orderBy("dist")))
        .filter(F.col("k") <= 2))
near.select("home", "school", "dist").show()
