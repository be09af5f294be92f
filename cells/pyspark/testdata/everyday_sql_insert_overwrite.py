from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("CREATE TABLE IF NOT EXISTS ferry_trips (boat VARCHAR(10), sailed DATE, fare DECIMAL(6,2)) USING parquet")
spark.sql("INSERT INTO TABLE ferry_trips VALUES ('Puffin', DATE'2024-04-01', 12.5), ('Puffin', DATE'2024-04-03', 14), ('Gull', DATE'2024-04-02', 9)")
spark.sql("SELECT boat, sailed, SUM(fare) OVER (PARTITION BY boat ORDER BY sailed RANGE BETWEEN 2 PRECEDING AND CURRENT ROW) s FROM ferry_trips ORDER BY 1, 2").show()
spark.table("ferry_trips").printSchema()
spark.sql("DROP TABLE IF EXISTS ferry_trips")
