import logging
import sys
from functools import reduce
from typing import Optional
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.window import Window, WindowSpec

logging.basicConfig(level=logging.INFO)
logger = logging.getLogger(__name__)


def fill_forward(df: DataFrame, cols: list[str], w: Optional[WindowSpec] = None) -> DataFrame:
    w = w or Window.orderBy("t")
    return reduce(lambda acc, c: acc.withColumn(c, F.last(c, ignorenulls=True).over(w)), cols, df)


def main() -> None:
    spark = SparkSession.builder.appName("etl").getOrCreate()
    try:
        raw = spark.createDataFrame([{"t": 1, "temp": 20.5, "hum": None}, {"t": 2, "temp": None, "hum": 40}, {"t": 3, "temp": float("nan"), "hum": None}])
        logger.info("read %d rows", raw.count())
        raw.select([F.count(F.when(F.col(c).isNull() | F.isnan(c), c)).alias(c) for c in raw.columns]).show()
        clean = raw.replace(float("nan"), None).transform(fill_forward, ["temp", "hum"])
        assert clean.filter(F.col("temp").isNull()).isEmpty(), "gaps remain"
        clean.orderBy("t").show(vertical=True)
    except Exception as e:
        logger.error(f"failed: {e}")
        sys.exit(1)
    finally:
        spark.stop()


if __name__ == "__main__":
    main()
