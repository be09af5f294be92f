from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
r = spark.createDataFrame([("m", "2024-01-01 00:10:00", 5.0), ("m", "2024-01-01 03:40:00", 11.0)], ["meter", "ts", "kwh"]).withColumn("hour", F.date_trunc("hour", F.col("ts")))
span = r.groupBy("meter").agg(F.min("hour").alias("lo"), F.max("hour").alias("hi")).select("meter", F.expr("explode(sequence(lo, hi, interval 1 hour))").alias("hour"))
g = span.join(r.drop("ts"), ["meter", "hour"], how="leftouter")
back = Window.partitionBy("meter").orderBy("hour")
g = g.withColumn("grp", F.count("kwh").over(back)).withColumn("held", F.first("kwh").over(Window.partitionBy("meter", "grp").orderBy("hour"))).withColumn("next", F.first("kwh", ignorenulls=True).over(back.rowsBetween(0, Window.unboundedFollowing)))
g.withColumn("2h", F.expr("avg(held) over (partition by meter order by hour range between interval 2 hours preceding and current row)")).orderBy("hour").show()
