from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import row_number, col, lit
import math
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(c,) for c in "spark window".replace(" ", "")], ["letter"]).withColumn("n", row_number().over(Window.orderBy(lit("A"))))
size = 4
for page in range(math.ceil(df.count() / size)):
    chunk = df.filter(col("n").between(page * size + 1, (page + 1) * size))
    print(f"page {page + 1}:", "".join(r.letter for r in chunk.toLocalIterator()))
df.groupBy("letter").count().filter("count > 1").show()
