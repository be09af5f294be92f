from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(7, 1, ["egg", "jam"]), (7, 2, ["jam", "tea"]), (7, 3, []), (8, 1, None), (8, 2, ["egg"])], "user int, trip int, items array<string>")
w = Window.partitionBy("user").orderBy("trip")
prev = F.lag("items").over(w)
df.select("*", F.array_except("items", prev).alias("added"), F.array_sort(F.array_distinct(F.flatten(F.collect_list("items").over(w)))).alias("ever"),
          F.try_divide(F.size(F.array_intersect("items", prev)), F.size(F.array_union("items", prev))).alias("jaccard")).show()
