from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("lift A", 1, 3), ("lift A", 2, 0), ("lift B", 1, 7)], "unit string, week tinyint, faults smallint").createOrReplaceTempView("faults")
out = spark.sql("""SELECT unit, week, SUM(faults) OVER w total, AVG(faults) OVER w mean, MAX(faults) OVER w worst, NVL(LAG(faults) OVER w, 0) prior,
faults / NULLIF(LAG(faults) OVER w, 0) ratio FROM faults WINDOW w AS (PARTITION BY unit ORDER BY week)""")
out.printSchema()
out.show()
