from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("A", s) for s in (2341, 341, 15, 15314)] + [("B", s) for s in (15, 13, 1154)], ["company", "salary"])
w = Window.partitionBy("company")
n = F.count(F.lit(1)).over(w)
middle = df.withColumn("rn", F.row_number().over(w.orderBy("salary"))).withColumn("n", n).where(F.col("rn").isin(F.floor((F.col("n") + 1) / 2), F.ceil((F.col("n") + 1) / 2)))
medians = middle.groupby("company").avg("salary").withColumnRenamed("avg(salary)", "median").orderBy("company")
medians.show()
print({r.company: r["median"] for r in medians.collect()})
