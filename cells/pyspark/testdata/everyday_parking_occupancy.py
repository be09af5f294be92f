from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("08:00", "09:30"), ("08:15", "08:45"), ("08:45", "10:00")], "entered string, left string")
events = df.selectExpr("entered as at", "1 as delta").unionAll(df.selectExpr("`left`", "-1"))
level = events.groupBy("at").agg(F.sum(F.sum("delta")).over(Window.orderBy("at")).alias("cars"))
level.show()
peak = level.orderBy(F.desc("cars"), "at").first()
print("Peak of {cars} at {at}".format(**peak.asDict()))
