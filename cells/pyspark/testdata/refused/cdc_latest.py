from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.sql.types import StructType, StructField, StringType, LongType, BooleanType
schema = StructType([StructField("id", LongType()), StructField("op", StringType()), StructField("email", StringType()), StructField("phone", StringType()), StructField("ms", LongType())])
log = spark.createDataFrame([(1, "I", "a@x.io", None, 1700000000123), (1, "U", None, "555-0100", 1700000500000), (2, "I", "b@y.io", "555-0199", 1700000100000), (2, "D", None, None, 1700000900000)], schema=schema)
empty = spark.createDataFrame([], schema)
log = empty.union(log).withColumn("at", (F.col("ms") / 1000).cast("timestamp"))
w = Window.partitionBy(["id"]).orderBy([F.col("ms").desc()])
full = w.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
state = log.select("id", "op", "at", *[F.first(c, ignorenulls=True).over(full).alias(c) for c in ("email", "phone")], F.row_number().over(w).alias("rn"), F.min("at").over(full).alias("created")).filter((F.col("rn") == 1) & (F.col("op") != "D"))
state.withColumn("domain", F.substring_index("email", "@", -1)).withColumn("masked", F.overlay("phone", F.lit("***"), 1)).withColumn("day", F.from_unixtime(F.unix_timestamp("at"), "yyyyMMdd").cast("int")).show(truncate=False)
state.foreach(lambda r: None)
