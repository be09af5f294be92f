from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from itertools import chain
order = {"gold": 1, "silver": 2, "bronze": 3}
rank_of = F.create_map(*map(F.lit, chain.from_iterable(order.items())))
df = spark.createDataFrame([("kim", "silver"), ("kim", "gold"), ("lou", "bronze"), ("lou", "none")], ["who", "medal"])
w = Window.partitionBy("who").orderBy(rank_of.getItem(F.col("medal")).asc_nulls_last())
df.withColumn("best", F.first("medal").over(w)).withColumn("n", F.row_number().over(w)).replace({"none": "-"}, subset=["medal"]).orderBy("who", "n").show()
df.limit(2).withColumn("all", F.listagg("medal", ",").over(Window.partitionBy("who"))).show()
