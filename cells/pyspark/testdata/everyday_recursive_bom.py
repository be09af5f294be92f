from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, None, "ceo", 300), (2, 1, "vp", 200), (3, 1, "cfo", 210), (4, 2, "dev", 220)], "id int, boss int, name string, pay int").createOrReplaceTempView("staff")
spark.sql("""WITH RECURSIVE tree AS (SELECT id, name, pay, 0 AS depth FROM staff WHERE boss IS NULL
  UNION ALL SELECT s.id, s.name, s.pay, depth + 1 FROM staff s JOIN tree t ON s.boss = t.id)
SELECT *, rank() OVER (PARTITION BY depth ORDER BY pay DESC) AS r FROM tree ORDER BY id""").show()
s = spark.table("staff")
s.alias("e").join(s.alias("m"), F.col("e.boss") == F.col("m.id")).select("e.name", F.col("m.name").alias("boss"), (F.col("e.pay") - F.avg("e.pay").over(Window.partitionBy("m.id"))).alias("d")).orderBy("e.id").show()
