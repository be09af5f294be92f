from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
log = spark.createDataFrame([("T1", "open", "2024-03-01 09:00"), ("T1", "wait", "2024-03-01 11:30"), ("T1", "open", "2024-03-02 08:00"), ("T1", "done", "2024-03-02 08:45"), ("T2", "open", "2024-03-03 10:00")], ["ticket", "status", "at"])
log = log.withColumn("at", F.to_timestamp("at", "yyyy-MM-dd HH:mm"))
w = Window.partitionBy("ticket").orderBy("at")
steps = log.withColumn("to", F.lead("status", 1, "-").over(w)).withColumn("mins", F.expr("timestampdiff(MINUTE, at, lead(at) over (partition by ticket order by at))"))
steps.groupBy("ticket").pivot("status", ["open", "wait"]).agg(F.sum("mins").alias("mins"), F.count("*").alias("n")).orderBy("ticket").show()
steps.groupBy("status", "to").count().withColumn("p", F.col("count") / F.sum("count").over(Window.partitionBy("status"))).orderBy("status", "to").show()
steps.stat.crosstab("status", "to").sort("status_to").show()
