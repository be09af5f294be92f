from functools import reduce
from operator import add
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.range(1, 7).select(F.col("id").alias("t"), (F.col("id") * F.col("id") % 7).alias("v"))
w = Window.orderBy("t")
weights = [0.5, 0.3, 0.2]
wma = reduce(add, (F.lag("v", i).over(w) * k for i, k in enumerate(weights)))
also = sum(F.coalesce(F.lead("v", i).over(w), F.lit(0)) for i in range(-1, 2))
out = df.withColumn("wma", wma).withColumn("sum3", also).withColumn("prod", F.product(F.col("v") + 1).over(w)).withColumn("corr", F.corr("t", "v").over(w.rowsBetween(-2, 2)))
out.show()
print([f.name for f in out.schema.fields if f.dataType.typeName() == "double"], out.schema["v"].dataType, out.schema.simpleString())
print(out.schema.json())
