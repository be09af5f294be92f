from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, explode, split, lower, log, count, sum as spark_sum, round as spark_round, row_number, regexp_replace, collect_list
spark = SparkSession.builder.getOrCreate()
docs = spark.createDataFrame(enumerate(["The cat sat.", "The cat ate the fish", "Dogs chase the cat!"]), ["doc", "text"])
n = docs.count()
terms = docs.select("doc", explode(split(lower(regexp_replace("text", r"[^\w\s]", "")), r"\s+")).alias("term")).groupBy("doc", "term").count()
scored = (terms.withColumn("tf", col("count") / spark_sum("count").over(Window.partitionBy("doc")))
               .withColumn("idf", log(n / count("doc").over(Window.partitionBy("term"))))
               .withColumn("score", spark_round(col("tf") * col("idf"), 4)))
scored.show()
scored.withColumn("k", row_number().over(Window.partitionBy("doc").orderBy(-col("score"), "term"))).where("k <= 2").groupBy("doc").agg(collect_list("term")).show()
