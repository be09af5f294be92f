from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.sql.types import *
df = spark.createDataFrame([("A", 1, 100, 9), ("A", 2, 120, 15), ("B", 1, 95, 12), ("B", 2, 0, 0)], StructType([StructField(n, t) for n, t in zip(["arm", "day", "seen", "bought"], [StringType(), ByteType(), ShortType(), IntegerType()])]))
w = Window.partitionBy("arm").orderBy("day")
out = df.withColumn("rate", (F.sum("bought").over(w) / F.sum("seen").over(w)).cast(FloatType())).withColumn("daily", F.col("bought") / F.nullif(F.col("seen"), F.lit(0)))
out = out.withColumn("control", F.max(F.when(F.col("arm") == "A", F.col("rate"))).over(Window.partitionBy("day"))).withColumn("lift", F.col("rate") / F.col("control") - 1)
out.orderBy("day", "arm").show()
for name, kind in out.dtypes:
    print(name.ljust(8), kind)
print([f.name for f in out.schema if isinstance(f.dataType, (FloatType, DoubleType))])
