import logging, argparse
from pyspark.sql import SparkSession, Window, functions as F
log = logging.getLogger(__name__)
def newest(df, key, ts):
    """Keep the newest row of each key."""
    return df.withColumn("_r", F.rank().over(Window.partitionBy(key).orderBy(F.col(ts).desc()))).filter("_r = 1").drop("_r")
with SparkSession.builder.appName("job").getOrCreate() as spark:
    df = spark.createDataFrame([("k", 1), ("k", 2)], ["key", "ts"])
    log.info("rows: %s", df.count())
    newest(df, "key", "ts").withColumn("loaded", F.current_date()).drop("loaded").show()
