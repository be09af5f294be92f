from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import udf, col, collect_list, percent_rank, initcap, trim, split, size, element_at
from pyspark.sql.types import StringType, FloatType, ArrayType, IntegerType
import re

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("  ada KING ", 91), ("bo  li", 67), ("cy o'neil", 78), ("di", 85)], ["name", "score"])

def band(p):
    for cut, label in [(0.9, "A"), (0.5, "B")]:
        if p >= cut:
            return label
    return "C"

initials = udf(lambda s: "".join(p[0].upper() for p in re.split(r"\s+", s.strip())))
mean = udf(lambda xs: sum(xs) / len(xs), FloatType())
wrong_type = udf(lambda xs: sum(xs) / len(xs), IntegerType())
steps = udf(lambda xs: [b - a for a, b in zip(xs, xs[1:])], ArrayType(IntegerType()))
w = Window.orderBy("score")
seen = collect_list("score").over(w)
df.select(initcap(trim(col("name"))), initials("name"), udf(band, StringType())(percent_rank().over(w)).alias("band"), mean(seen).alias("mean"), wrong_type(seen).alias("int"), steps(seen).alias("steps"), element_at(split(trim("name"), " +"), -1).alias("last"), "score").orderBy("score").show()
