from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
legs = spark.createDataFrame([(1, "f1", "Goa", "Kochi", 1), (1, "f2", "Kochi", "Pune", 2), (2, "f3", "Agra", "Goa", 1)], "cust int, flight string, src string, dst string, leg int")
w = Window.partitionBy("cust").orderBy("leg")
whole = w.rangeBetween(Window.unboundedPreceding, Window.unboundedFollowing)
trips = legs.select("cust", F.first_value("src").over(whole).alias("origin"), F.last_value(F.col("dst")).over(whole).alias("end"), F.concat(F.array(F.first("src").over(whole)), F.collect_list("dst").over(whole)).alias("path")).drop_duplicates(["cust"])
trips.orderBy("cust").show(truncate=False)
legs.withColumn("n", F.concat(F.lit("stop_"), F.row_number().over(w))).groupBy("cust").pivot("n").agg(F.first("dst")).orderBy("cust").show()
trips.orderBy("cust").select("cust", *[F.get("path", i).alias(f"p{i}") for i in range(trips.agg(F.max(F.size("path"))).first()[0])]).show()
