from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(i, (i * 13) % 29) for i in range(1, 12)], ["pupil", "mark"]).createOrReplaceTempView("marks")
spark.sql("""SELECT quartile, COUNT(*), MIN(mark) || '-' || MAX(mark) AS band, ROUND(STDDEV(mark), 2)
FROM (SELECT mark, NTILE(4) OVER (ORDER BY mark DESC) AS quartile FROM marks) GROUP BY quartile""").show()
spark.sql("SELECT pupil, mark, ROUND(PERCENT_RANK() OVER (ORDER BY mark), 2) FROM marks SORT BY pupil").show(3, truncate=30)
