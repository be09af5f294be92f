from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""CREATE OR REPLACE TEMP VIEW emp AS SELECT * FROM VALUES
 (1, 'Ann', 10, 900.00, DATE'2019-03-01'), (2, 'Bo', 10, 750.50, DATE'2020-07-15'), (3, 'Cy', 10, 900.00, DATE'2021-01-01'), (4, 'Di', 20, 400.25, DATE'2018-12-31')
 AS t(id, name, dept, pay, hired)""")
spark.createDataFrame([(10, "Ops"), (20, "Lab"), (30, "Art")], ["id", "title"]).createOrReplaceTempView("dept")
top = spark.sql("""
WITH ranked AS (
  SELECT d.title, e.name, e.pay, DENSE_RANK() OVER (PARTITION BY d.id ORDER BY e.pay DESC) rnk,
         e.pay - AVG(e.pay) OVER (PARTITION BY d.id) AS above,
         CONCAT(CAST(ROUND(100 * e.pay / SUM(e.pay) OVER (), 1) AS STRING), '%') pct,
         FLOOR(DATEDIFF('2024-01-01', hired) / 365) years
  FROM dept d LEFT JOIN emp e ON e.dept = d.id)
SELECT * FROM ranked WHERE rnk <= 2 ORDER BY title, rnk, name""")
top.show()
top.printSchema()
spark.sql("select dept, sum(pay), sum(sum(pay)) over (order by dept), rank() over (order by count(*) desc) from emp group by dept order by 1").show()
print(spark.catalog.tableExists("emp"))
