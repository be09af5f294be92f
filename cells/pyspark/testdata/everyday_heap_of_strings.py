from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
log = spark.createDataFrame([(1, "ERROR disk full"), (2, "  at write()"), (3, "  at flush()"), (4, "INFO retry"), (5, "ERROR again"), (6, "  at open()")], ["no", "text"])
head = ~F.col("text").startswith(" ")
grouped = log.withColumn("entry", F.max(F.when(head, F.col("no"))).over(Window.orderBy("no"))).groupBy("entry").agg(F.array_join(F.collect_list(F.ltrim("text")), "\n").alias("message"))
grouped.filter(F.col("message").like("ERROR%")).show(truncate=False)
