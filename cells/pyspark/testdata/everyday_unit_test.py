from pyspark.sql import SparkSession, Window, functions as F
from pyspark.testing import assertDataFrameEqual, assertSchemaEqual
spark = SparkSession.builder.getOrCreate()

def running(df):
    return df.withColumn("total", F.sum("v").over(Window.partitionBy("k").orderBy("v")))

def test_running():
    got = running(spark.createDataFrame([("a", 1), ("a", 2)], ["k", "v"]))
    want = spark.createDataFrame([("a", 2, 3), ("a", 1, 1)], ["k", "v", "total"])
    assert got.schema == want.schema
    assert sorted(got.collect()) == sorted(want.collect())
    assert got.exceptAll(want).count() == 0
    print("ok")

test_running()
