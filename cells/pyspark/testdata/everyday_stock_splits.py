from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
px = spark.createDataFrame([("2020-08-27", 500.0), ("2020-08-28", 499.2), ("2020-08-31", 129.0)], ["d", "close"])
splits = spark.createDataFrame([("2020-08-31", 4), ("2019-01-02", 2)], ["d", "ratio"])
later = Window.orderBy(F.desc("d")).rowsBetween(Window.unboundedPreceding, -1)
both = px.join(splits, "d", "outer")
both.show()
both.withColumn("adjusted", F.col("close") / F.coalesce(F.product("ratio").over(later), F.lit(1))).na.drop(subset="close").sort("d").show()
