from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("n1", 1, 70), ("n1", 2, 95), ("n1", 3, 97), ("n2", 1, 99)], ["node", "minute", "cpu"]).createOrReplaceGlobalTempView("cpu_load")
hot = spark.sql("""
  /* two hot minutes running */
  SELECT /*+ REPARTITION(node) */ node, minute, MIN(cpu) OVER last2 > 90 AND COUNT(*) OVER last2 = 2 AS page
  FROM global_temp.cpu_load
  WINDOW last2 AS (PARTITION BY node ORDER BY minute ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)""")
hot.where(hot.page).show()
print(hot.where(hot["minute"] > 1).count())
spark.catalog.dropGlobalTempView("cpu_load")
