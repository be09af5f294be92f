from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
from decimal import Decimal
from datetime import date, timedelta
rows = [(m, date(2023,12,29)+timedelta(days=i*2), Decimal(100*m+i*i)/8) for m in (1,2) for i in range(4)]
df = spark.createDataFrame(rows, "meter int, day date, kwh decimal(8,3)")
w = Window.partitionBy("meter").orderBy("day")
df.withColumn("used", F.col("kwh")-F.lag("kwh").over(w)).withColumn("per_day", F.col("used")/F.datediff("day", F.lag("day").over(w))).withColumn("week", F.weekofyear("day")).withColumn("avg", F.avg("used").over(w.rowsBetween(-1,1))).show()
