from dataclasses import dataclass
from typing import List
from pyspark.sql import DataFrame, SparkSession, Window
import pyspark.sql.functions as F


@dataclass
class Config:
    keys: List[str]
    order: str = "updated"


class Deduplicator:
    """Keeps the newest row of each key."""

    def __init__(self, config: Config):
        self.config = config

    def run(self, df: DataFrame) -> DataFrame:
        w = Window.partitionBy(*self.config.keys).orderBy(F.desc(self.config.order))
        return df.withColumn("_rn", F.row_number().over(w)).where("_rn = 1").drop("_rn")


spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1, "a", 1), (1, "b", 2), (2, "c", 1)], "id int, v string, updated int")
Deduplicator(Config(keys=["id"])).run(df).orderBy("id").show()
