from pyspark.sql import SparkSession
from pyspark.sql.window import Window
from pyspark.sql.functions import rank
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("alto", "Mia", 7), ("bass", "Ned", 9)], ["voice", "singer", "years"])
w = Window.partitionBy("voice, singer").orderBy("years desc")
df.withColumn("r", rank().over(w)).show()
