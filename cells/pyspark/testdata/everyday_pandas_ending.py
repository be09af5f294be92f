from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([{"farm": "b", "year": 2021, "tons": 12}, {"farm": "a", "year": 2021, "tons": 7}, {"farm": "a", "year": 2022, "tons": 9}, {"farm": "b", "year": 2022}])
w = Window.partitionBy("farm")
for c in [n for n, t in df.dtypes if t == "bigint" and n != "year"]:
    df = df.withColumn(c, F.coalesce(c, F.mean(c).over(w)))
df.show()
print((df.count(), len(df.columns)))
print(df.schema.json())
print(df.schema["tons"].dataType, df.schema.simpleString())
