from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("DROP TABLE IF EXISTS crew_hours")
spark.sql("CREATE TABLE crew_hours (name VARCHAR(20), ship STRING, hours INT COMMENT 'per week') USING PARQUET")
spark.sql("INSERT INTO crew_hours VALUES ('Ulla', 'Tern', 40), ('Vik', 'Tern', 52), ('Wes', 'Skua', 40), ('Xan', 'Skua', NULL)")
spark.sql("""SELECT name, ship, hours, CUME_DIST() OVER (PARTITION BY ship ORDER BY hours NULLS LAST) cd,
  NTH_VALUE(name, 2) OVER (PARTITION BY ship ORDER BY name) second FROM crew_hours ORDER BY ALL""").show()
spark.sql("DROP TABLE crew_hours")
