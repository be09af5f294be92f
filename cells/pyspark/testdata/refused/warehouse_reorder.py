from pyspark.sql import SparkSession, DataFrame, Column, Window
from pyspark.sql import functions as F
from typing import List, Optional
from enum import Enum

class Move(Enum):
    IN = "in"
    OUT = "out"

def running(c: Column, keys: List[str], order: Optional[str] = None) -> Column:
    return F.sum(c).over(Window.partitionBy(*keys).orderBy(order or keys[0]))

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("bolt", 1, "in", 10), ("bolt", 2, "out", 8), ("nut", 1, "in", 4), ("bolt", 3, "out", 1)], "sku string, seq int, move string, qty int")
signed = F.when(F.col("move") == Move.IN.value, F.col("qty")).otherwise(-F.col("qty"))
df.withColumn("on_hand", running(signed, ["sku"], "seq")).show()
