from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
def add_share(df, value, by=None):
    by = [] if by is None else [by] if isinstance(by, str) else list(by)
    missing = set(by + [value]) - set(df.columns)
    if missing:
        raise ValueError(f"missing columns: {sorted(missing)}")
    return df.withColumn("_".join(["share", *by]), F.col(value) / F.sum(value).over(Window.partitionBy(*by)))
df = spark.createDataFrame([("y", 1), ("x", 3), ("y", 4)], ["g", "n"])
add_share(add_share(df, "n"), "n", "g").show()
try:
    add_share(df, "m")
except ValueError as err:
    print(err)
