from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import row_number, monotonically_increasing_id, lit, col, ceil, collect_list, sum as ssum
spark = SparkSession.builder.getOrCreate()
files = spark.createDataFrame([(f"part-{i:03d}", 2 ** i % 13 * 10) for i in range(7)], ["name", "mb"])
files = files.withColumn("idx", row_number().over(Window.orderBy(monotonically_increasing_id())) - 1)
files = files.withColumn("batch", (col("idx") / 3).cast("integer")).withColumn("bin", ceil(ssum("mb").over(Window.orderBy("idx")) / 128))
files.show()
for b in [r.batch for r in files.select("batch").distinct().orderBy("batch").collect()]:
    print(b, files.filter(files.batch == b).select("name").rdd.flatMap(lambda x: x).collect())
