from functools import reduce
from pyspark.sql import SparkSession, DataFrame, Window
from pyspark.sql.functions import lit, sum as _sum, col, format_number

spark = SparkSession.builder.getOrCreate()
q1 = spark.createDataFrame([("tea", 1200.5), ("cocoa", 300.0), ("coffee", 4100.25)], ["item", "amount"])
q2 = spark.createDataFrame([("coffee", 3900.0), ("tea", 1200.5), ("mate", 80.0)], ["item", "amount"])
both = reduce(DataFrame.unionByName, [d.withColumn("q", lit(n)) for n, d in enumerate([q1, q2], 1)])
both.show()
q1.union(q2).distinct().show()
both.groupBy("item").sum("amount").show()
both.withColumn("ytd", format_number(_sum("amount").over(Window.partitionBy("item").orderBy("q")), 2)).show()
q1.select("item").intersect(q2.select("item")).show()
q1.subtract(q2).show()
both.dropDuplicates(["item"]).show()
