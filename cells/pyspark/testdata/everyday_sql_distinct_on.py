from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("a", 1), ("a", 2)], ["k", "v"]).createOrReplaceTempView("pairs")
spark.sql("SELECT k, v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) = 1 AS newest FROM pairs").show()
spark.sql("SELECT k, v, ROWNUM() OVER (PARTITION BY k ORDER BY v) FROM pairs").show()
