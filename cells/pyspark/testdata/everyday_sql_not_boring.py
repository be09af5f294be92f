from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, 10, 5, 10, 10), (2, 20, 20, 20, 20), (3, 10, 30, 20, 20), (4, 10, 40, 40, 40)], ["pid", "tiv_15", "tiv_16", "lat", "lon"]).createOrReplaceTempView("Insurance")
spark.sql("""
SELECT ROUND(SUM(tiv_16), 2) AS tiv_16
FROM (SELECT *, COUNT(*) OVER (PARTITION BY tiv_15) c1, COUNT(*) OVER (PARTITION BY lat, lon) c2 FROM Insurance) AS i
WHERE c1 > 1 AND c2 = 1;""").show()
spark.sql("SELECT pid, COUNT(*) OVER (PARTITION BY lat, lon) c2, COUNT(*) OVER (PARTITION BY lat) c1, SUM(tiv_16) OVER () FROM Insurance").show(truncate=False)
