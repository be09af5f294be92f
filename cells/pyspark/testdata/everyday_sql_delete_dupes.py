from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "a@b.c"), (2, "d@e.f"), (3, "a@b.c")], ["id", "email"]).createOrReplaceTempView("Person")
spark.sql("SELECT * FROM person WHERE id NOT IN (SELECT id FROM (SELECT id, ROW_NUMBER() OVER(PARTITION BY email ORDER BY id) AS rn FROM Person) t WHERE t.rn > 1) ORDER BY id").show()
spark.sql("SELECT p.*, COUNT(*) OVER () total, (SELECT MAX(id) FROM person q WHERE q.email = p.email) latest FROM person p ORDER BY RANK() OVER (ORDER BY email DESC), id").show()
spark.sql("SELECT email, COUNT(*) FILTER (WHERE id > 1) n, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY id) mid FROM person GROUP BY ALL ORDER BY ALL").show()
spark.sql("SELECT email FROM person GROUP BY email HAVING RANK() OVER (ORDER BY email) = 1").show()
