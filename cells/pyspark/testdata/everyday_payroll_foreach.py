from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, sum, udf
from pyspark.sql.types import DoubleType

spark = SparkSession.builder.getOrCreate()
BANDS = [(10000, 0.0), (30000, 0.2), (float("inf"), 0.4)]

def tax(income):
    due, lower = 0.0, 0
    for upper, rate in BANDS:
        due += max(0, min(income, upper) - lower) * rate
        if income <= upper:
            break
        lower = upper
    return due

tax_udf = udf(tax, DoubleType())
pay = spark.createDataFrame([(n, m, g) for n, g in (("Zoe", 12000), ("Abe", 4000)) for m in (1, 2, 3)], ["name", "month", "gross"])
w = Window.partitionBy("name").orderBy("month")
pay = pay.withColumn("ytd", sum("gross").over(w)).withColumn("tax", tax_udf("ytd") - tax_udf(col("ytd") - col("gross")))
pay.show(vertical=True, n=2)
print(pay.rdd.map(lambda r: (r.name, r.tax)).reduceByKey(lambda a, b: a + b).collectAsMap()["Zoe"])
print(pay.select("name", "ytd").rdd.map(tuple).collect())
