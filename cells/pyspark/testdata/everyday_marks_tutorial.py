from pyspark.sql.window import Window
import pyspark
from pyspark.sql import SparkSession
spark = SparkSession.builder.appName("pyspark_window").getOrCreate()
data = ((101, "Mina", "Biology", 80), (103, "Sita", "Social", 78), (104, "Lars", "Latin", 58), (102, "Kunal", "Physics", 89), (101, "Mina", "Biology", 80), (106, "Sri", "Maths", 70), (108, "Jay", "Physics", 75), (107, "Hit", "Maths", 88))
df = spark.createDataFrame(data=data, schema=["Roll_No", "Student_Name", "Subject", "Marks"])
windowPartition = Window.partitionBy("Subject").orderBy("Marks")
from pyspark.sql.functions import cume_dist, lag, lead, ntile, percent_rank, rank, row_number, nth_value
for f in (row_number, rank, percent_rank, cume_dist):
    df.withColumn(f.__name__, f().over(windowPartition)).show()
df.withColumn("Lag", lag("Marks", 2).over(windowPartition)).withColumn("nth", nth_value("Marks", 2).over(windowPartition)).withColumn("t", ntile(2).over(Window.orderBy(df.Roll_No.desc()))).show()
