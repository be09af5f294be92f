import functools
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

def logged(step):
    @functools.wraps(step)
    def wrapper(df, *args, **kwargs):
        out = step(df, *args, **kwargs)
        print(f"{step.__name__}: {df.count()} -> {out.count()} rows, new {sorted(set(out.columns) - set(df.columns))}")
        return out
    return wrapper

@logged
def drop_bounces(df, seconds=2):
    gap = F.col("t") - F.lag("t").over(Window.partitionBy("k").orderBy("t"))
    return df.withColumn("gap", gap).filter(F.col("gap").isNull() | (F.col("gap") > seconds))

@logged
def batches(df, size):
    return df.withColumn("batch", ((F.row_number().over(Window.orderBy("k", "t")) - 1) / size).cast("int"))

df = spark.createDataFrame([("a", 1), ("a", 2), ("a", 9), ("b", 3), ("b", 30)], ["k", "t"])
df.transform(drop_bounces).transform(batches, size=3).show()
