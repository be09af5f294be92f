import json
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
docs = [(1, json.dumps({"customer": "kim", "items": [{"sku": "A", "qty": 2, "price": 3.5}, {"sku": "B", "qty": 1, "price": 10.0}]})),
        (2, json.dumps({"customer": "lou", "items": [{"sku": "A", "qty": 5, "price": 3.5}]}))]
df = spark.createDataFrame(docs, ["id", "body"])
parsed = df.select("id", F.from_json("body", "customer string, items array<struct<sku:string,qty:int,price:double>>").alias("o"))
lines = parsed.select("id", "o.customer", F.posexplode("o.items").alias("pos", "item")).select("id", "customer", "pos", "item.*")
lines = lines.withColumn("share", F.col("qty") * F.col("price") / F.sum(F.col("qty") * F.col("price")).over(Window.partitionBy("id")))
lines.orderBy("id", "pos").show()
df.select(F.get_json_object("body", "$.customer")).show()
lines.orderBy("id", "pos").select(F.to_json(F.struct("sku", "qty")).alias("j")).show(truncate=False)
