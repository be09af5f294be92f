from pyspark.sql import SparkSession
from pyspark.sql.functions import col, lag, lead, datediff, current_date, to_date, year, floor, months_between, lit
from pyspark.sql.window import Window
spark = (SparkSession.builder.appName("Visits").master("local[1]").config("spark.sql.adaptive.enabled", "true").config("spark.driver.memory", "2g")
         .config("spark.sql.legacy.timeParserPolicy", "LEGACY").getOrCreate())
print("=" * 40)
print(f"Spark {spark.version}".center(40))
df = spark.createDataFrame([(1, "2023-01-05"), (1, "2023-01-20"), (1, "2023-04-01")], ["patient", "admitted"]).withColumn("admitted", to_date(col("admitted"), "yyyy-MM-dd"))
w = Window.partitionBy("patient").orderBy("admitted")
df.withColumn("readmit", datediff(lead("admitted").over(w), "admitted") <= 30).show()
