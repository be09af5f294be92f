from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(d, float(v)) for d, v in zip(range(1, 7), (20, 22, 19, 25, 30, 28))], ["day", "temp"])
alpha = 0.5
w = Window.orderBy("day")
weight = F.pow(F.lit(1 / (1 - alpha)), F.row_number().over(w))
df = df.withColumn("wt", weight).withColumn("ewm", F.sum(F.col("temp") * F.col("wt")).over(w) / F.sum("wt").over(w))
df.drop("wt").show()
print(f"autocorrelation {df.withColumn('p', F.lag('temp').over(w)).dropna().stat.corr('temp', 'p'):.4f}")
