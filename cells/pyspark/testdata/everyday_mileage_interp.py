from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("van", 1, 100), ("van", 2, None), ("van", 5, 180), ("van", 6, None)], "car string, day int, miles int")
w = Window.partitionBy("car").orderBy("day")
known = F.when(F.col("miles").isNotNull(), F.struct("day", "miles"))
df = df.withColumn("lo", F.last(known, True).over(w)).withColumn("hi", F.first(known, True).over(w.rowsBetween(0, Window.unboundedFollowing)))
df.withColumn("est", F.coalesce("miles", F.expr("lo.miles + (hi.miles - lo.miles) * (day - lo.day) / nullif(hi.day - lo.day, 0)"), "lo.miles")).show()
df.printSchema()
