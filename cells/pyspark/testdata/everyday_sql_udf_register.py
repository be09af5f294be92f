from pyspark.sql import SparkSession
from pyspark.sql.types import StringType
spark = SparkSession.builder.getOrCreate()
def ordinal(n):
    return "%d%s" % (n, {1: "st", 2: "nd", 3: "rd"}.get(n if n < 20 else n % 10, "th"))
spark.udf.register("ordinal", ordinal, StringType())
spark.createDataFrame([("Kestrel", 61.2), ("Swift", 59.9), ("Heron", 64.0), ("Crane", 70.3)], ["boat", "mins"]).createOrReplaceTempView("regatta")
spark.sql("SELECT ordinal(RANK() OVER (ORDER BY mins)) AS place, boat, CAST(mins - MIN(mins) OVER () AS DECIMAL(4,1)) AS behind FROM regatta").show()
