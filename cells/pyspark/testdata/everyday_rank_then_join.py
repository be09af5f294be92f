from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
emp = spark.createDataFrame([(1, "Joe", 85, 1), (2, "Hen", 80, 2), (3, "Sam", 60, 2), (4, "Max", 90, 1), (5, "Jan", 69, None)], ["id", "name", "salary", "deptId"])
dept = spark.createDataFrame([(1, "IT"), (2, "Sales")], ["id", "name"])
j = emp.join(dept, emp.deptId == dept.id, "left").select(dept.name.alias("Department"), emp.name.alias("Employee"), emp["salary"])
j.withColumn("r", F.dense_rank().over(Window.partitionBy("Department").orderBy(F.col("salary").desc()))).where("r <= 1").drop("r").show()
emp.join(dept, emp.deptId == dept.id).select(emp["*"], F.max(emp.salary).over(Window.partitionBy(dept.name)).alias("top")).orderBy(emp.id).show()
emp.join(dept, emp.deptId == dept.id).withColumn("r", F.rank().over(Window.partitionBy("name").orderBy("salary"))).show()
