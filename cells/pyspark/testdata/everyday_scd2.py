from datetime import date
from decimal import Decimal
from pyspark.sql import SparkSession, Window as W, functions as f, types as t

spark = SparkSession.builder.appName("scd2").config("spark.sql.shuffle.partitions", "1").getOrCreate()
schema = t.StructType([
    t.StructField("id", t.IntegerType(), False),
    t.StructField("city", t.StringType(), True),
    t.StructField("limit", t.DecimalType(10, 2), True),
    t.StructField("seen", t.DateType(), False),
])
rows = [(1, "Oslo", Decimal("100.50"), date(2024, 1, 1)), (1, "Oslo", Decimal("100.50"), date(2024, 2, 1)),
        (1, "Riga", Decimal("250"), date(2024, 3, 1)), (2, None, None, date(2024, 1, 15)), (2, "Bern", Decimal("9.99"), date(2024, 2, 29))]
df = spark.createDataFrame(rows, schema)
tracked = ["city", "limit"]
w = W.partitionBy("id").orderBy("seen")
out = (df.withColumn("hash", f.sha2(f.concat_ws("||", *[f.coalesce(f.col(c).cast("string"), f.lit("")) for c in tracked]), 256))
    .withColumn("changed", ~f.col("hash").eqNullSafe(f.lag("hash").over(w)))
    .filter("changed")
    .withColumn("valid_to", f.coalesce(f.date_sub(f.lead("seen").over(w), 1), f.to_date(f.lit("9999-12-31"))))
    .withColumn("current", f.lead("seen").over(w).isNull())
    .withColumn("growth", f.col("limit") / f.lag("limit").over(w))
    .withColumnRenamed("seen", "valid_from").drop("changed"))
out.orderBy("id", "valid_from").show()
out.printSchema()
for r in out.orderBy("id", "valid_from").collect():
    print(r.asDict())
