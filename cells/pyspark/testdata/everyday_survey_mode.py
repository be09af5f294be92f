from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("q1", "yes"), ("q1", "no"), ("q1", "yes"), ("q2", "no"), ("q2", None), ("q2", "N/A"), ("q1", "")], ["q", "answer"])
df = df.replace(["N/A", ""], None)
counts = df.where(df.answer.isNotNull()).withColumn("n", F.count(F.lit(1)).over(Window.partitionBy("q", "answer")))
modes = counts.withColumn("mode", F.first("answer").over(Window.partitionBy("q").orderBy(F.col("n").desc()))).select("q", "mode").distinct()
df.join(modes, "q", "left").select("q", F.coalesce("answer", "mode").alias("answer")).show()
df.groupBy("answer").count().orderBy("count", ascending=False).show()
df.stat.crosstab("q", "answer").orderBy("q_answer").show()
