from pyspark.sql import SparkSession, Window as Win
from pyspark.sql.functions import lag, col, struct, array, array_compact, when, lit
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, 1, "Rome", "free"), (1, 2, "Rome", "pro"), (1, 3, "Pisa", None), (1, 4, "Pisa", None)], ["id", "rev", "city", "plan"])
w = Win.partitionBy("id").orderBy("rev")
tracked = ["city", "plan"]
df.withColumn("changed", array_compact(array(*[when(~col(c).eqNullSafe(lag(c).over(w)), lit(c)) for c in tracked]))) \
  .withColumn("same", struct(*tracked) == lag(struct(*tracked)).over(w)).show()
