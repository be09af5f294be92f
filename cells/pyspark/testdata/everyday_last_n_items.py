from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("u", i, x) for i, x in enumerate(["tea", "jam", "tea", "oat"])], ["user", "i", "item"])
w = Window.partitionBy("user").orderBy("i")
h = df.withColumn("seen", F.collect_list("item").over(w.rowsBetween(Window.unboundedPreceding, -1)))
h = h.withColumn("repeat", F.array_contains("seen", F.col("item"))).withColumn("recent", F.slice(F.reverse("seen"), 1, 2)).withColumn("times", F.size(F.filter("seen", lambda x: x == F.col("item"))))
h.withColumn("json", F.to_json(F.struct("i", "recent"))).withColumn("padded", F.array_insert("recent", 1, F.lit("^"))).show(truncate=False)
