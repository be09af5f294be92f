from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as sf
spark = SparkSession.builder.getOrCreate()
leases = spark.createDataFrame([("2B", "20200115", "20210114", "1,250.00"), ("2B", "20210101", "20211231", "1,300.00"), ("1A", "20190601", "20200531", "980.50"), ("1A", "20200901", None, "1,010.00")], "flat: string, start: string, end: string, rent: string")
leases = leases.select("flat", *(sf.to_date(c, "yyyyMMdd").alias(c) for c in ("start", "end")), sf.to_number("rent", sf.lit("9,999.99")).alias("rent"))
w = Window.partitionBy("flat").orderBy("start")
leases.withColumn("vacant_months", sf.round(sf.months_between("start", sf.lag("end").over(w)), 1)).withColumn("rise", sf.col("rent") / sf.lag("rent").over(w) - 1).show()
