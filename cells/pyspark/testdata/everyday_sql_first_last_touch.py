from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, 1, "Leeds", "York"), (1, 2, "York", "Hull"), (2, 1, "Bath", None), (2, 2, None, "Ely")], "trip int, leg int, src string, dst string").createOrReplaceTempView("legs")
spark.sql('''
SELECT DISTINCT trip,
       FIRST_VALUE(src) IGNORE NULLS OVER (PARTITION BY trip ORDER BY leg) AS "origin"
FROM legs''').show()
