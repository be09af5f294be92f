import pyspark
from pyspark.sql import SparkSession
from pyspark.sql.window import Window
from pyspark.sql.functions import col, avg, sum, min, max, row_number, stddev, count, round, format_number

spark = SparkSession.builder.master("local[*]").appName("Staff").getOrCreate()
spark.sparkContext.setLogLevel("ERROR")
staff = (("Ines", "Audit", 5200, 31), ("Otto", "Audit", 4100, 45), ("Pia", "Audit", 4100, 28),
         ("Ravi", "Legal", 6100, 52), ("Sana", "Legal", None, 39), ("Teo", "Post", 2900, 23))
df = spark.createDataFrame(data=staff, schema=["name", "dept", "salary", "age"])
df.printSchema()
ordered = Window.partitionBy("dept").orderBy("salary", "name")
whole = Window.partitionBy("dept")
df.withColumn("row", row_number().over(ordered)) \
  .withColumn("avg", avg(col("salary")).over(whole)) \
  .withColumn("sum", sum(col("salary")).over(whole)) \
  .withColumn("sd", round(stddev("salary").over(whole), 2)) \
  .withColumn("pretty", format_number(max("salary").over(whole), 2)) \
  .where(col("row") == 1).select("dept", "avg", "sum", "sd", "pretty").sort("dept").show(truncate=False)
df.describe("salary", "age").show()
print(df.dtypes, df.columns, df.count(), len(df.columns))
print(df.schema)
print(df)
