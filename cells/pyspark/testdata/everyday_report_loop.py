from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from collections import Counter
from itertools import groupby
from operator import attrgetter
df = spark.createDataFrame([("toys", "kite", 12.5), ("toys", "yoyo", 3.0), ("food", "figs", 7.25), ("food", "rice", 7.25)], ["cat", "item", "sales"])
rows = df.withColumn("rank", F.dense_rank().over(Window.partitionBy("cat").orderBy(F.desc("sales")))).withColumn("share", F.col("sales") / F.sum("sales").over(Window.partitionBy("cat"))).orderBy("cat", "rank", "item").collect()
for cat, items in groupby(rows, key=attrgetter("cat")):
    print(f"\n--- {cat.title()} ---")
    for r in items:
        print("  #{rank} {item:.<10} {share:6.1%}".format(**r.asDict()))
print(Counter(r.rank for r in rows).most_common(1), rows[0][-2:], len(rows[0]), dict(zip(df.columns, rows[0])))
