from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(i + 1, p) for i, p in enumerate([10, 109, 150, 99, 145, 1455, 199])], "id int, people int").createOrReplaceTempView("Stadium")
spark.sql("""
WITH busy AS (SELECT *, id - ROW_NUMBER() OVER(ORDER BY id) `group` FROM Stadium WHERE people >= 100)
SELECT id, people FROM busy WHERE `group` IN (SELECT `group` FROM busy GROUP BY 1 HAVING COUNT(1) >= 3) ORDER BY id
""").show()
spark.sql("SELECT id, people current, LAG(people) OVER w previous, LEAD(people) OVER w next, SUM(people) OVER w end FROM Stadium WINDOW w AS (ORDER BY id)").show(3)
