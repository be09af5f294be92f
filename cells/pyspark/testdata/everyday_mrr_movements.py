from pyspark.sql import SparkSession, Window, functions as F
from pyspark.sql.types import DecimalType
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("acme", "2024-01", "99.00"), ("acme", "2024-02", "149.00"), ("acme", "2024-03", "0"), ("bolt", "2024-02", "49.50"), ("bolt", "2024-03", "29.50")], ["account", "month", "mrr"])
df = df.withColumn("month", F.to_date("month", "yyyy-MM")).withColumn("mrr", F.col("mrr").cast(DecimalType(10, 2)))
prev = F.lag("mrr", 1, 0).over(Window.partitionBy("account").orderBy("month"))
moves = df.withColumn("delta", F.col("mrr") - prev).withColumn("kind", F.expr("CASE WHEN delta = mrr THEN 'new' WHEN mrr = 0 THEN 'churn' WHEN delta > 0 THEN 'expansion' ELSE 'contraction' END"))
report = moves.groupBy(F.date_format("month", "MMM yy").alias("m"), "month").pivot("kind").sum("delta").na.fill(0).orderBy("month").drop("month")
report.show()
report.printSchema()
