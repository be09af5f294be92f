from abc import ABC, abstractmethod
from pyspark.sql import SparkSession, Window, functions as F

class Step(ABC):
    @abstractmethod
    def apply(self, df): ...

class Dedupe(Step):
    def __init__(self, *keys):
        self.keys = keys
    def apply(self, df):
        return df.withColumn("_n", F.row_number().over(Window.partitionBy(*self.keys).orderBy(F.desc("seen")))).where("_n = 1").drop("_n")

spark = SparkSession.builder.getOrCreate()
Dedupe("tag").apply(spark.createDataFrame([("x", 1), ("x", 4), ("w", 2)], ["tag", "seen"])).show()
