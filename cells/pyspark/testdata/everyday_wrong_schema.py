from pyspark.sql import SparkSession
from pyspark.sql.types import StructType, StructField, DateType, DoubleType
spark = SparkSession.builder.getOrCreate()
for schema, row in [(StructType([StructField("d", DateType())]), ("2024-01-01",)), (StructType([StructField("x", DoubleType())]), (1,)), (StructType([StructField("x", DoubleType(), False)]), (None,)), ("a int, b int", (1,))]:
    try:
        spark.createDataFrame([row], schema).show()
    except (TypeError, ValueError) as e:
        print(type(e).__name__, e)
