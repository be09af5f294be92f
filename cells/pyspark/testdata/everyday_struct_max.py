from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", ("Oslo", 3), ["x", "y"]), ("a", ("Rome", 9), []), ("b", None, None)], "k string, place struct<city:string,n:int>, tags array<string>")
w = Window.partitionBy("k")
out = df.withColumn("best", F.max(F.struct(F.col("place.n"), F.col("place.city"))).over(w)).withColumn("city", F.col("best").getField("city"))
out = out.withColumn("place", F.col("place").withField("top", F.col("place.n") == F.col("best.n"))).withColumn("tag", F.explode_outer("tags"))
out.orderBy("k", "place.n", "tag").show()
out.printSchema()
print(out.orderBy("k", "place.n", "tag").first().asDict(True))
