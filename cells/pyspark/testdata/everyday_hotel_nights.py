from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
from pyspark.sql.types import *
spark = SparkSession.builder.getOrCreate()
schema = StructType([StructField("room", IntegerType()), StructField("arrive", StringType()), StructField("nights", IntegerType()), StructField("price", FloatType())])
df = spark.createDataFrame([(11, "28-02-2024", 3, 89.9), (12, "29-02-2024", 1, 120.1)], schema).withColumn("arrive", to_date(col("arrive"), "dd-MM-yyyy"))
nights = df.select("*", posexplode(split(repeat(lit(","), col("nights") - 1), ","))).withColumn("night", date_add(col("arrive"), col("pos"))).drop("col")
nights.withColumn("takings", sum("price").over(Window.partitionBy("night"))).withColumn("month_end", col("night") == last_day("night")).show()
