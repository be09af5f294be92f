import pyspark
from pyspark.sql import SparkSession
from pyspark.sql.window import Window
from pyspark.sql.functions import lag, lead, cume_dist, col, avg, sum, min, max, row_number

spark = SparkSession.builder.appName("orchard").getOrCreate()
sampleData = (("Gala", 28, "Apple", 3000), ("Bosc", 33, "Pear", 4600), ("Fuji", 40, "Apple", 4100), ("Anjou", 25, "Pear", 3000), ("Damson", 28, "Plum", 3000), ("Cox", 46, "Apple", 3000))
df = spark.createDataFrame(data=sampleData, schema=["Variety", "Age", "Fruit", "Yield"])
windowPartition = Window.partitionBy("Fruit").orderBy("Age")
df.printSchema()
df.withColumn("cume_dist", cume_dist().over(windowPartition)).show()
df.withColumn("Lag", lag("yield", 2).over(windowPartition)).withColumn("Lead", lead("YIELD", -1).over(windowPartition)).show()
agg = Window.partitionBy("Fruit")
df.withColumn("row", row_number().over(windowPartition)).withColumn("Avg", avg(col("yield")).over(agg)) \
  .withColumn("Sum", sum(col("yield")).over(agg)).where(col("row") == 1).select("fruit", "avg", "sum").show()
