from pyspark.sql import SparkSession
from pyspark.sql.functions import *
from pyspark.sql.types import *
from pyspark.sql.window import *

spark = SparkSession.builder.getOrCreate()
logins = spark.createDataFrame([(1, "01-03-2024"), (1, "02-03-2024"), (1, "02-03-2024"), (1, "03-03-2024"), (1, "07-03-2024"), (2, "28-02-2024"), (2, "29-02-2024"), (2, "01-03-2024")], "user int, day string")
logins = logins.withColumn("day", to_date("day", "dd-MM-yyyy")).distinct()
g = logins.withColumn("rn", row_number().over(Window.partitionBy(logins.user).orderBy(logins["day"]))).withColumn("grp", expr("date_sub(day, rn)"))
s = g.groupBy("user", "grp").agg(min("day").alias("start"), max("day").alias("end"), count("*").alias("days"), count(lit(1)))
s.filter(s.days >= 3).orderBy(desc("days"), asc("user")).show()
s.select("user", date_format("start", "EEE, d MMM yyyy").alias("from"), dayofweek("end"), weekofyear("end"), last_day("end"), months_between("end", "start")).orderBy("user", "start").show()
best = s.agg({"days": "max"}).collect()[0][0]
print("Longest streak: %d days" % best)
