from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
docs = spark.createDataFrame([(1, "The cat sat; the cat ran."), (2, "A dog sat")], ["doc", "text"])
words = docs.select("doc", F.posexplode(F.split(F.lower(F.regexp_replace("text", r"[^\w\s]", "")), r"\s+")))
pairs = words.withColumn("next", F.lead("col").over(Window.partitionBy("doc").orderBy("pos"))).where(F.col("next").isNotNull())
pairs.groupBy(F.concat_ws(" ", "col", "next").alias("bigram")).count().orderBy(F.desc("count"), "bigram").show(3)
tf = words.groupBy("doc", "col").count().withColumn("df", F.count("doc").over(Window.partitionBy("col")))
tf.withColumn("tfidf", F.col("count") * F.log10(F.lit(docs.count()) / F.col("df"))).withColumn("code", F.col("col").substr(1, 2)).withColumn("sx", F.soundex("col")).orderBy("doc", "col").show()
