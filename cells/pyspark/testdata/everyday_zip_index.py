from pyspark import SparkContext
from pyspark.sql import SparkSession, Row, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
lines = spark.sparkContext.parallelize(["a,3", "b,9", "#x", "c,4"], 1)
rows = lines.filter(lambda s: not s.startswith("#")).map(lambda s: s.split(",")).map(lambda p: Row(name=p[0], n=int(p[1])))
df = spark.createDataFrame(rows)
indexed = df.rdd.zipWithIndex().map(lambda p: (*p[0], p[1])).toDF(df.columns + ["i"])
indexed.withColumn("up", F.col("n") > F.lag("n", default=0).over(Window.orderBy("i"))).show()
print(indexed.select("name", "n").rdd.collectAsMap(), df.rdd.map(lambda r: r.n).sum())
