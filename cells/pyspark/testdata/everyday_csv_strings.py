from pyspark.sql import SparkSession
from pyspark.sql import functions as sf
from pyspark.sql.window import Window
spark = SparkSession.builder.getOrCreate()
raw = """id,shop,amount,when
1, north ,"$1200.50",1/5/2024 9:05 AM
2,NORTH,$80,1/15/2024 1:30 PM
3,south,n/a,12/1/2023 11:00 PM
4,South,$9.99,2/2/2024 12:00 AM"""
head, *lines = raw.splitlines()
df = spark.createDataFrame([l.split(",") for l in lines], head.split(","))
df = (df.withColumn("shop", sf.lower(sf.trim(df.shop))).withColumn("amount", sf.regexp_replace("amount", '[$"]', "").try_cast("decimal(9,2)"))
      .withColumn("when", sf.to_timestamp("when", "M/d/yyyy h:mm a")))
w = Window.partitionBy("shop")
df = df.withColumn("filled", sf.coalesce("amount", sf.mean("amount").over(w))).withColumn("by_text", sf.sum("id").over(w)).withColumn("month", sf.date_format("when", "MMMM yy"))
df.sort(df.id.cast("int")).show()
df.printSchema()
