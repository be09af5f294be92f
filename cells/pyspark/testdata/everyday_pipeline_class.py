import logging
from pyspark.sql import SparkSession, Window, DataFrame, functions as F

log = logging.getLogger("features")
log.setLevel(logging.INFO)


class DataQualityError(Exception):
    pass


class Features:
    DAYS = (1, 7)

    def __init__(self, spark, key):
        self.spark, self.key = spark, key

    @property
    def window(self):
        return Window.partitionBy(self.key).orderBy(F.datediff("day", F.lit("1970-01-01")))

    @staticmethod
    def check(df):
        bad = df.where("amount < 0").count()
        if bad:
            raise DataQualityError(f"{bad} negative amount(s)")
        return df

    def add(self, df):
        return df.select("*", *[fn("amount").over(self.window.rangeBetween(-d, 0)).alias(f"{fn.__name__}_{d}d") for d in self.DAYS for fn in (F.sum, F.mean)])


spark = SparkSession.builder.getOrCreate()
job = Features(spark, "user")
df = spark.createDataFrame([("a", "2024-01-01", 5), ("a", "2024-01-02", 6), ("a", "2024-01-08", -2)], ["user", "day", "amount"])
df.transform(job.add).orderBy("day").show()
try:
    df.transform(job.check)
except DataQualityError as e:
    log.exception("stopped")
    print("rejected:", e)
