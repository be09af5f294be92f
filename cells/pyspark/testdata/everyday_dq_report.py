from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from collections import OrderedDict
import textwrap
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(1001, "a"), (1002, "b"), (1002, "b"), (1006, None)], ["invoice", "code"])
checks = OrderedDict(dup=F.count("*").over(Window.partitionBy(df.columns)) > 1, gap=F.col("invoice") - F.lag("invoice").over(Window.orderBy("invoice")) > 1)
flagged = df.select(*df.columns, *[c.alias(k) for k, c in checks.items()])
totals = flagged.select([F.sum(F.col(k).cast("int")).alias(k) for k in checks]).first().asDict()
print(textwrap.dedent(f"""
    Data quality
      duplicates: {totals['dup']}
      gaps:       {totals['gap']}
""").strip())
assert totals["gap"] == 0, "invoice numbers are missing"
