from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
wide = spark.createDataFrame([("Chile", 80.1, 84.0, 91.7), ("Benin", 6.0, 7.25, 7.0)], ["Country Name", "2000", "2010", "2020"])
years = wide.columns[1:]
long = wide.select("Country Name", expr("stack({}, {}) as (year, co2)".format(len(years), ", ".join(f"'{y}', `{y}`" for y in years))))
w = Window.partitionBy("Country Name").orderBy("year")
long.withColumn("index", round(100 * col("co2") / first("co2").over(w))).withColumn("CAGR %", round((pow(col("co2") / lag("co2").over(w), 1 / 10) - 1) * 100, 2)).show()
wide.transpose().show()
