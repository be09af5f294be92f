from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("EU", "wind", 40), ("EU", "solar", 25), ("US", "wind", 38), ("US", "gas", 90), ("EU", "wind", 5)], ["area", "source", "twh"]).createOrReplaceTempView("power")
spark.sql("""
SELECT NVL(area, 'All') area, NVL(source, 'All') source, SUM(twh) twh,
       RANK() OVER (PARTITION BY GROUPING_ID(), area ORDER BY SUM(twh) DESC) AS pos
FROM power GROUP BY GROUPING SETS ((area, source), (area), ())
ORDER BY 1, 2
""").show()
spark.sql("SELECT area, MAX_BY(source, twh) AS biggest FROM power GROUP BY ALL").show()
spark.sql("SHOW TABLES LIKE 'power'").show()
