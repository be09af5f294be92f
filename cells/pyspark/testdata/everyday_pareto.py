from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, sum as _sum, when, lit, bround, concat, repeat, rpad, ceil, ntile, cume_dist
spark = SparkSession.builder.getOrCreate()
items = dict(pen=500.0, ink=1250.25, pad=80.0, cap=15.5, box=3000.0)
df = spark.createDataFrame(items.items(), ["item", "rev"])
w = Window.orderBy(-col("rev"))
df = df.withColumn("cum", _sum("rev").over(w.rangeBetween(Window.unboundedPreceding, 0)) / _sum("rev").over(Window.partitionBy(lit(1))))
df = df.withColumn("class", when(col("cum") <= .8, "A").when(col("cum") <= .95, "B").otherwise("C")).withColumn("bar", rpad(repeat(lit("#"), ceil(col("cum") * 10).cast("int")), 10, "."))
df.withColumn("pct", concat(bround(col("cum") * 100, 1), lit("%"))).withColumn("half", ntile(2).over(w)).withColumn("cd", cume_dist().over(w)).show(n=4, truncate=12)
for i, (item, rev, *_) in enumerate(df.collect(), 1):
    print("{:>2}. {:<5}{:>9,.1f}".format(i, item, rev))
