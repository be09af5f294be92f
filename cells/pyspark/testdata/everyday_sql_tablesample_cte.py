from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""
WITH scores(player, pts) AS (SELECT * FROM VALUES ('ren', 30), ('sol', 50), ('tai', 50), ('uri', 10)),
ranked AS (SELECT player, pts, RANK() OVER (ORDER BY pts DESC) rk, COUNT(1) OVER (PARTITION BY pts) tied FROM scores)
SELECT CASE WHEN tied > 1 THEN 'T' || rk ELSE STRING(rk) END AS pos, UPPER(player), pts FROM ranked
UNION ALL
SELECT '', 'total', SUM(pts) FROM scores
""").show()
