# The tables were not given, so "place" is taken for the alias. A column of
# that name would come first.

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

books = spark.table("books")
w = Window.partitionBy("genre").orderBy(F.desc("sold"))

result = (
    books.select("genre", "title", "sold", F.rank().over(w).alias("place"))
    .filter(F.col("place") <= 2)
    .orderBy(F.asc_nulls_last("genre"), "place")
)
result.show()
