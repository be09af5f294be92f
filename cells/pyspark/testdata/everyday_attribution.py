from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
touches = spark.createDataFrame([("u1", "ad", 1, 0.0), ("u1", "mail", 2, 0.0), ("u1", "search", 4, 90.0), ("u2", "mail", 3, 30.0)], ["user", "channel", "day", "value"])
u = Window.partitionBy("user")
t = touches.withColumns({"n": F.count("*").over(u), "i": F.row_number().over(u.orderBy("day")), "total": F.sum("value").over(u), "decay": F.pow(0.5, F.max("day").over(u) - F.col("day"))})
models = {"first": (F.col("i") == 1).cast("double"), "linear": 1 / F.col("n"), "decay": F.col("decay") / F.sum("decay").over(u)}
t = t.select("channel", *[(share * F.col("total")).alias(name) for name, share in models.items()])
t.groupBy("channel").agg(*(F.round(F.sum(c), 2).alias(c) for c in models)).sort("channel").show()
t.groupBy("channel").sum().sort("channel").show()
