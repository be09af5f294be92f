from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
o = spark.createDataFrame([(1,10,5.0),(2,10,7.5),(3,20,1.0),(4,30,2.0)], ["oid","cid","amt"])
c = spark.createDataFrame([(10,"Ivy"),(20,"Jo"),(40,"Kit")], ["cid","name"])
j = c.join(o, "cid", "left")
j.withColumn("n", F.row_number().over(Window.partitionBy("name").orderBy(F.col("amt").desc()))).withColumn("tot", F.coalesce(F.sum("amt").over(Window.partitionBy("name")), F.lit(0))).filter(F.col("n")==1).drop("n").show()
