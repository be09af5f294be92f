from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
df = spark.range(1, 9).withColumn("kg", (F.col("id")*37 % 50 + 50).cast("int"))
w = Window.orderBy("id").rowsBetween(Window.unboundedPreceding, Window.currentRow)
last = df.withColumn("load", F.sum("kg").over(w)).where("load <= 400").orderBy(F.desc("load")).limit(1)
last.show(vertical=True)
print(last.first().asDict(), last.columns, last.dtypes)
