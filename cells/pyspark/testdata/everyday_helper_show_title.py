from pyspark.sql import SparkSession, Window, DataFrame, functions as F
spark = SparkSession.builder.getOrCreate()
def peek(self, title):
    print(title.center(24, "="))
    self.show(3)
    return self
DataFrame.peek = peek
(spark.createDataFrame([("a", 3), ("a", 1), ("b", 2)], ["k", "v"]).peek("input")
 .withColumn("cum", F.sum("v").over(Window.partitionBy("k").orderBy("v"))).peek("output"))
