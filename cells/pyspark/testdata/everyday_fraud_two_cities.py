from pyspark.sql import SparkSession, Row
from pyspark.sql.window import Window
import pyspark.sql.functions as F
spark = SparkSession.builder.getOrCreate()
rows = [Row(card="4111", city="Porto", at="2022-10-10 10:00:00"), Row(card="4111", city="Quito", at="2022-10-10 10:20:00"), Row(card="5500", city="Graz", at="2022-10-10 11:00:00")]
w = Window.partitionBy("card").orderBy("at")
df = spark.createDataFrame(rows).withColumn("prev", F.lag(F.struct("city", "at")).over(w))
sus = df.filter((F.col("prev.city") != F.col("city")) & (F.expr("timestampdiff(MINUTE, prev.at, at)") < 60))
sus.withColumn("card", F.overlay("card", F.lit("**"), 1)).show(truncate=False)
print(sus.toJSON().collect())
