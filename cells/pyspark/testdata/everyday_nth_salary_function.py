from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
emp = spark.createDataFrame([(1, 100), (2, 200), (3, 200)], ["id", "salary"])
emp.createOrReplaceTempView("emp")

def nth_highest(n):
    row = spark.sql(f"SELECT (SELECT DISTINCT salary FROM (SELECT salary, DENSE_RANK() OVER (ORDER BY salary DESC) r FROM emp) WHERE r = {n}) AS `nth({n})`").first()
    return row[0] if row else None

print([nth_highest(n) for n in (1, 2, 3)])
emp.selectExpr("*", "ntile(2) over (order by salary, id) as half", "round(cume_dist() over (order by salary), 2) cd", "count(*) over (partition by salary) > 1 as tied").where("not tied or half = 2").show()
