from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import monotonically_increasing_id, row_number, desc
spark = SparkSession.builder.getOrCreate()
riders = spark.createDataFrame([("Gus", 61), ("Hana", 55), ("Igor", 70)], ["rider", "kg"])
horses = spark.createDataFrame([("Comet", 3), ("Blaze", 9), ("Misty", 5)], ["horse", "strength"])
def with_index(df):
    return df.withColumn("mid", monotonically_increasing_id()).withColumn("i", row_number().over(Window.orderBy("mid"))).drop("mid")
with_index(riders.orderBy(desc("kg"))).join(with_index(horses.sort(desc("strength"))), on="i").show()
