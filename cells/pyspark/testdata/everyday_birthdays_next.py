from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, to_date, lead, first, coalesce, dayofyear, lit, months_between, floor, initcap, element_at, split, quarter, count
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("ana de souza", "1990/7/4"), ("li wei", "1984/12/31"), ("tom o'neil", "2000/2/29")], ["name", "born"])
df = df.select(initcap("name").alias("name"), to_date("born", "yyyy/M/d").alias("born"))
w = Window.orderBy(dayofyear("born"))
df.select("*", floor(months_between(lit("2024-02-28"), col("born")) / 12).alias("age"), element_at(split("name", " "), -1), coalesce(lead("name").over(w), first("name").over(w)).alias("next")).show(truncate=False)
df.groupBy(quarter("born")).agg(count("name")).show()
