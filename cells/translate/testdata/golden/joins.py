from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()


def divide(a, b):
    """Divide as DuckDB does: by zero it gives infinity, not an error."""
    return F.when(b == 0, a * float("inf")).otherwise(a / b)


sales = spark.table("sales")
closed = spark.table("closed")
wanted = closed.select("shop").toDF("wanted_shop")

totals = (
    sales.join(
        wanted,
        (F.col("shop") == F.col("wanted_shop"))
        | F.col("shop").isNull()
        | F.col("wanted_shop").isNull(),
        "left_anti",
    )
    .groupBy("shop")
    .agg(F.sum("units").alias("units"))
)

shops = spark.table("shops")
all_rows = Window.partitionBy()

result = (
    totals.alias("t")
    .join(shops.alias("h"), F.col("t.shop") == F.col("h.shop"))
    .select(
        "h.city",
        "t.units",
        divide(
            F.col("t.units").cast("double"), F.sum("t.units").over(all_rows)
        ).alias("share"),
    )
)
result.show()
