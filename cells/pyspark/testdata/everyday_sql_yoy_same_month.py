from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""CREATE OR REPLACE TEMP VIEW exports AS
SELECT add_months(DATE '2022-01-01', id * 6) AS month, CAST(100 + id * 15 AS DOUBLE) AS tonnes FROM (SELECT CAST(id AS INT) id FROM range(5))""")
spark.sql("""
SELECT date_format(month, 'yyyy-MM') ym, tonnes,
       LAG(tonnes) OVER (PARTITION BY MONTH(month) ORDER BY YEAR(month)) last_year,
       CONCAT(CAST(ROUND((tonnes / last_year - 1) * 100) AS INT), '%') growth,
       AVG(tonnes) OVER (ORDER BY month RANGE BETWEEN INTERVAL '1' YEAR PRECEDING AND CURRENT ROW) trailing
FROM exports ORDER BY month""").show()
