from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("m", t) for t in (1, 3, 9, 10, 16)] + [("n", 4)], ["rule", "t"])

@F.udf("array<struct<t:long,sent:boolean>>")
def throttle(times):
    out, last = [], None
    for t in sorted(times):
        if sent := last is None or t - last >= 5:
            last = t
        out.append({"t": t, "sent": sent})
    return out

df.groupBy("rule").agg(throttle(F.collect_list("t")).alias("x")).select("rule", F.inline("x")).show()
