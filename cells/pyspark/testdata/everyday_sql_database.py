from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Rome", 1, 14.0), ("Rome", 2, 16.5), ("Riga", 1, -2.0)], ["city", "m", "deg"])
df.write.mode("overwrite").saveAsTable("default.climate_normals")
spark.sql("SELECT city, m, AVG(deg) OVER (PARTITION BY city ORDER BY m ROWS UNBOUNDED PRECEDING) a FROM default.climate_normals ORDER BY city, m").show()
spark.sql("DROP TABLE default.climate_normals")
