from pyspark.sql import SparkSession, Window, functions as F

spark = SparkSession.builder.getOrCreate()
hits = spark.createDataFrame([("shoes", "d1", .9, 2), ("shoes", "d2", .7, 3), ("shoes", "d3", .2, 0), ("hat", "d4", .8, 0), ("hat", "d5", .6, 1)], "query string, doc string, score float, rel int")

def dcg(order, name):
    pos = F.row_number().over(Window.partitionBy("query").orderBy(F.col(order).desc()))
    return (hits.withColumn("pos", pos).where(F.col("pos") <= 3)
            .groupBy("query").agg(F.sum((F.pow(2, "rel") - 1) / F.log2(F.col("pos") + 1)).alias(name)))

res = dcg("score", "dcg").join(dcg("rel", "ideal"), "query").withColumn("ndcg", F.bround(F.col("dcg") / F.col("ideal"), 4))
res.show()
print("mean nDCG@3 = {:.3f}".format(res.select(F.mean("ndcg")).head()[0]))
hits.withColumn("softmax", F.exp("score") / F.sum(F.exp("score")).over(Window.partitionBy("query"))).show()
