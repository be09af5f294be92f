from pyspark.sql import SparkSession
from pyspark.sql.functions import col, sum, avg, lag, round, when, to_date, month
from pyspark.sql.window import Window

# Step 1: start Spark
spark = SparkSession.builder \
    .appName("Footfall") \
    .getOrCreate()
# Step 2: data
data = [("Tate", "2023-01-30", 820), ("Tate", "2023-01-31", 790), ("Tate", "2023-02-01", 1010), ("Prado", "2023-01-31", 1500), ("Prado", "2023-02-01", 1500)]
df = spark.createDataFrame(data, ["museum", "date", "visitors"]).withColumn("date", to_date("date"))
# Step 3: windows
w = Window.partitionBy("museum").orderBy("date")
result = df.withColumn("mtd", sum("visitors").over(Window.partitionBy("museum", month("date")).orderBy("date"))) \
           .withColumn("change", col("visitors") - lag("visitors").over(w)) \
           .withColumn("trend", when(col("change") > 0, "Up").when(col("change") < 0, "Down").otherwise("Flat")) \
           .withColumn("avg3", round(avg("visitors").over(w.rowsBetween(-2, 0)), 2))
result.show()
result.select("museum", "date", "mtd").show()
spark.stop()
