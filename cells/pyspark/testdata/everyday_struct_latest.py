from pyspark.sql import SparkSession, Row, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([Row(vin="Z9", odo=Row(km=1200, unit="km"), on=2), Row(vin="A1", odo=Row(km=50, unit="km"), on=1), Row(vin="Z9", odo=Row(km=900, unit="km"), on=1)])
df.groupBy("vin").agg(F.max(F.struct("on", "odo")).alias("last")).select("vin", "last.*").show()
w = Window.partitionBy("vin").orderBy("on")
df.withColumn("odo", df.odo.withField("driven", df.odo.km - F.lag(df.odo.km).over(w)).dropFields("unit")).select("vin", F.to_json("odo").alias("j")).show(truncate=False)
df.groupBy("vin").agg(F.sort_array(F.collect_list(F.struct("on", "odo.km")), asc=False)[0]["km"].alias("km")).show()
