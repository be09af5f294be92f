from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(0.95, 1), (0.8, 1), (0.8, 0), (0.55, 1), (0.3, 0), (0.1, 0)], ["p", "label"])
down, everything = Window.orderBy(F.col("p").desc()), Window.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
roc = df.select("p", (F.sum("label").over(down) / F.sum("label").over(everything)).alias("tpr"), (F.sum(1 - df.label).over(down) / F.sum(1 - df.label).over(everything)).alias("fpr")).distinct()
roc.show()
area = roc.withColumn("a", (F.col("fpr") - F.lag("fpr", 1, 0).over(down)) * (F.col("tpr") + F.lag("tpr", 1, 0).over(down)) / 2)
auc, = area.groupBy().sum("a").first()
print("AUC", round(auc, 4), "KS", roc.selectExpr("max(abs(tpr - fpr))").collect())
