from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("Doctor", "Al"), ("Actor", "Bea"), ("Doctor", "Cat"), ("Singer", "Dan"), ("Doctor", "Eve")], ["job", "name"]).createTempView("people")
spark.sql("""SELECT max(CASE WHEN job = 'Doctor' THEN name END) AS Doctor, max(IF(job = 'Actor', name, NULL)) Actor, count(*) rows FROM
  (SELECT *, row_number() OVER (PARTITION BY job ORDER BY name) rn FROM people) GROUP BY rn ORDER BY rn""").show()
spark.sql("""SELECT * FROM (SELECT job, name, row_number() OVER (PARTITION BY job ORDER BY name) rn FROM people)
  PIVOT (max(name) FOR job IN ('Doctor', 'Actor' AS act)) ORDER BY rn""").show()
