from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
from datetime import date
spark = SparkSession.builder.appName("gym").enableHiveSupport().getOrCreate()
df = spark.createDataFrame([("kit", date(2023, 12, 28)), ("kit", date(2024, 1, 2)), ("kit", date(2024, 1, 3)), ("kit", date(2024, 1, 22)), ("ali", date(2024, 1, 9))], ["who", "day"])
weeks = df.groupBy("who", date_trunc("week", "day").cast("date").alias("week")).agg(countDistinct("day").alias("visits"), min(date_format("day", "EEEE")).alias("a_day"))
weeks.show()
w = Window.partitionBy("who").orderBy("week")
weeks.select("*", (datediff("week", lag("week").over(w)) / 7).cast("int").alias("weeks_apart"), concat(year("week"), lit("-W"), lpad(weekofyear("week"), 2, "0"))).show(truncate=False)
