from pyspark.sql import SparkSession
from pyspark.sql.functions import col, to_date, datediff, coalesce, lit, avg, round, dense_rank, count
from pyspark.sql.window import Window

spark = SparkSession.builder.appName("Library").getOrCreate()
members = spark.createDataFrame([(30, "Ola"), (10, "Pim"), (20, "Quin"), (40, "Rae")], ["member_id", "member"])
loans = spark.createDataFrame([
    (1, 20, "Dune", "2023-01-04", "2023-01-20"), (2, 10, "Emma", "2023-01-05", "2023-01-09"),
    (3, 30, "Dune", "2023-01-21", None), (4, 10, "Ulysses", "2023-01-11", "2023-02-27"),
    (5, 20, "Emma", "2023-02-01", "2023-02-03"), (6, 50, "Beloved", "2023-02-02", "2023-02-12"),
], ["loan_id", "member_id", "title", "taken", "returned"])
loans = loans.withColumn("days", datediff(coalesce(to_date("returned"), lit("2023-03-01")), to_date("taken")))
joined = loans.join(members, "member_id", "left")
joined.show()
members.join(loans, "member_id", "outer").show()
joined.withColumn("avg_days", round(avg("days").over(Window.partitionBy("title")), 1)).show()
per_member = joined.groupBy("member").agg(count("*").alias("loans"))
per_member.show()
per_member.withColumn("rank", dense_rank().over(Window.orderBy(col("loans").desc()))).show()
