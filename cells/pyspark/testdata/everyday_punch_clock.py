from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
punches = spark.createDataFrame([(7, "08:30:00", "I"), (7, "12:05:30", "O"), (7, "12:45:00", "I"), (7, "17:00:00", "O")], ("emp", "time", "flag"))
p = punches.withColumn("ts", to_timestamp(concat(lit("2024-05-06 "), col("time"))))
p = p.withColumn("out", lead("ts").over(Window.partitionBy("emp").orderBy("ts"))).filter(col("flag") == "I")
p = p.withColumn("secs", unix_timestamp("out") - unix_timestamp("ts")).withColumn("span", col("out") - col("ts")).withColumn("mins", (col("out") - col("ts")).cast("long") / 60)
p.withColumn("hms", date_format(to_timestamp(col("secs")), "HH:mm:ss")).withColumn("sofar", sum("span").over(Window.orderBy("ts"))).drop("time", "flag").show(truncate=False)
p.groupBy("emp").agg(round(sum("secs") / 3600, 2).alias("hours"), avg("ts"), max(hour("out"))).show()
