from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("inspect").getOrCreate()
df = spark.createDataFrame([("kiwi", 2, 0.5), ("lime", 1, 0.25)], ["fruit", "n", "price"])
out = df.withColumn("c", F.sum("n").over(Window.orderBy("fruit"))).withColumn("r", F.percent_rank().over(Window.orderBy("n")))
print(type(out).__name__, out)
for field in out.schema.fields:
    print(field.name, field.dataType.typeName(), field.nullable)
print(out.schema)
print(out.first().asDict(), out.select(F.collect_list("c")).first()[0])
print(out.rdd.getNumPartitions())
