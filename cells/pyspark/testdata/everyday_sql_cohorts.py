from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
orders = spark.createDataFrame([(1, "2024-01-05", 20.0), (1, "2024-02-07", 35.5), (2, "2024-01-20", 10.0), (3, "2024-02-02", 99.9), (3, "2024-04-01", 5.0)], ["cust", "day", "amt"])
orders.createOrReplaceTempView("orders")
spark.sql("""
    WITH firsts AS (
        SELECT *, TRUNC(MIN(TO_DATE(day)) OVER (PARTITION BY cust), 'month') AS cohort FROM orders
    ), counts AS (
        SELECT DATE_FORMAT(cohort, 'yyyy-MM') cohort, INT(MONTHS_BETWEEN(TRUNC(day, 'MM'), cohort)) AS age, COUNT(DISTINCT cust) users, SUM(amt) revenue
        FROM firsts GROUP BY 1, 2
    )
    SELECT cohort, age, users,
           ROUND(users / FIRST_VALUE(users) OVER w * 100, 1) || '%' AS retained,
           SUM(revenue) OVER (PARTITION BY cohort ORDER BY age ROWS UNBOUNDED PRECEDING) AS `running revenue`,
           NTH_VALUE(revenue, 2) OVER w second
    FROM counts WINDOW w AS (PARTITION BY cohort ORDER BY age) ORDER BY cohort, age
""").show()
