from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("B12", "Ada", "2020-05-01"), ("B12", "Bob", "2021-01-01"), ("A7", "Cat", "2019-03-09")], ["desk", "who", "since"]).createOrReplaceTempView("desks")
spark.sql("""SELECT desk, who, since, COALESCE(DATE_SUB(LEAD(since) OVER (PARTITION BY desk ORDER BY since), 1), '9999-12-31') AS until,
 LEAD(since) OVER (PARTITION BY desk ORDER BY since) IS NULL AS is_current,
 LISTAGG(who, '>') OVER (PARTITION BY desk) chain FROM desks""").show()
spark.sql("DESCRIBE desks").show()
