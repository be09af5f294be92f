from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""CREATE OR REPLACE TEMP VIEW medals AS SELECT * FROM VALUES
 ('100m', 'Kim', 10.2), ('100m', 'Lou', 10.4), ('100m', 'Max', 10.1), ('200m', 'Lou', 20.9), ('200m', 'Kim', 21.3)
 AS t(event, athlete, seconds)""")
spark.sql("""
SELECT * FROM (
  SELECT event, athlete, ROW_NUMBER() OVER (PARTITION BY event ORDER BY seconds) AS place FROM medals
) PIVOT (MAX(athlete) FOR place IN (1 AS gold, 2 AS silver, 3 AS bronze))
ORDER BY event
""").show()
