from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(2022, 1, 3.5), (2022, 2, 4.0), (2023, 1, 2.5), (2023, 1, 5.5), (2023, 3, 9.0)], "yr int, mo int, rain double").createOrReplaceTempView("rainfall")
spark.sql("""
WITH ytd AS (SELECT yr, mo, SUM(rain) OVER (PARTITION BY yr ORDER BY mo) AS so_far FROM rainfall)
SELECT * FROM ytd
PIVOT (
  CAST(MAX(so_far) AS DECIMAL(4, 1)) AS mm, COUNT(*) n
  FOR mo IN (1 JAN, 2 FEB, 3 MAR)
)
ORDER BY yr DESC
""").show()
