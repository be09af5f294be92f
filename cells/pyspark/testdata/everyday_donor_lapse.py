from pyspark.sql import SparkSession, Window as w, functions as f
spark = SparkSession.builder.getOrCreate()
gifts = spark.createDataFrame([("Uma", 2018, 50), ("Uma", 2019, 60), ("Uma", 2022, 20), ("Ted", 2021, 500), ("Ted", 2022, 400)], ["donor", "yr", "gift"])
span = gifts.groupBy("donor").agg(f.sequence(f.min("yr"), f.max("yr")).alias("yrs")).select("donor", f.explode("yrs").alias("yr"))
full = span.join(gifts, ["donor", "yr"], "left").na.fill({"gift": 0})
order = w.partitionBy("donor").orderBy("yr")
before = f.lag("gift").over(order)
full.withColumn("state", f.when(before.isNull(), "new").when((before == 0) & (f.col("gift") > 0), "won back").when(f.col("gift") == 0, "lapsed").otherwise("kept")).show()
