from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, row_number, count
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("z@x.io", 3, None), ("a@x.io", 1, "web"), ("z@x.io", 1, "ad"), ("m@x.io", 2, "ad"), (None, 5, "web")], ["email", "n", "src"])
w = Window.partitionBy("email").orderBy("n")
numbered = df.withColumn("row_num", row_number().over(w))
print("Duplicates"); numbered.filter(col("row_num") > 1).show()
print("Kept"); numbered.filter(col("row_num") == 1).drop("row_num").show()
print("Untouched"); numbered.drop("row_num").show()
numbered.filter("row_num = 1").groupBy("src").agg(count("email")).show()
