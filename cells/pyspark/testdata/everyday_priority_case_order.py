from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import when, col, row_number, array_position, array, lit
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "work", "w@x"), (1, "home", "h@x"), (2, "other", "o@y"), (2, "work", None)], ["id", "kind", "addr"])
prefer = when(col("kind") == "home", 1).when(col("kind") == "work", 2).otherwise(99)
w = Window.partitionBy(df.id).orderBy(col("addr").isNull(), prefer)
df.withColumn("rn", row_number().over(w)).where("rn=1").select(df["*"]).show()
df.withColumn("p", array_position(array(lit("home"), lit("work")), col("kind"))).show()
