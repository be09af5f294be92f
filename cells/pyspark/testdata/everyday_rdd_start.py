from pyspark.sql import SparkSession, Row
from pyspark.sql.window import Window
import pyspark.sql.functions as func

spark = SparkSession.builder.getOrCreate()
sc = spark.sparkContext
df = sc.parallelize([("a", 3), ("a", 5), ("b", 1), ("b", 1), ("b", 8)]).toDF(["k", "v"])
out = df.select("*", func.dense_rank().over(Window.partitionBy("k").orderBy(df.v.desc())).alias("r")).orderBy("k", "r")
out.show()
print(out.select("v").rdd.flatMap(lambda x: x).collect())
print(out.rdd.map(lambda r: (r.k, r["r"])).collect())
print(out.first(), out.head(2), out.take(1), out.tail(1))
