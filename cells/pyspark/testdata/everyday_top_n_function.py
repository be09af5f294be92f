from typing import Iterable, Union
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F


def top_n(df: DataFrame, by: Union[str, Iterable[str]], order: Column | str, n: int = 1, *, ties: bool = False) -> DataFrame:
    """The first n rows of each group."""
    if n < 1:
        raise ValueError(f"n must be positive, got {n!r}")
    keys = [by] if isinstance(by, str) else list(by)
    missing = set(keys) - set(df.columns)
    assert not missing, missing
    order = order if isinstance(order, Column) else F.col(order).desc()
    number = (F.rank if ties else F.row_number)()
    return df.withColumn("__n", number.over(Window.partitionBy(*keys).orderBy(order))).filter(f"__n <= {n}").drop("__n")


DataFrame.top_n = top_n
with SparkSession.builder.getOrCreate() as spark:
    df = spark.createDataFrame([("x", 1), ("x", 5), ("x", 5), ("y", 2)], ["g", "v"])
    top_n(df, "g", "v", ties=True).orderBy("g").show()
    df.top_n(["g"], F.asc("v")).orderBy("g").show()
