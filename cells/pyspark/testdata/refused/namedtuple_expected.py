import unittest
from pyspark.sql import SparkSession, Window, functions as F

def add_balance(df):
    return df.withColumn("balance", F.sum("amt").over(Window.orderBy("n")))

spark = SparkSession.builder.getOrCreate()
got = [r.balance for r in add_balance(spark.createDataFrame([(1, 5), (2, -2)], ["n", "amt"])).collect()]
unittest.TestCase().assertEqual(got, [5, 3])
print("ok")
