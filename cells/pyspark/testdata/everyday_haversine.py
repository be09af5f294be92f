import math
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
pts = spark.createDataFrame([("van", 1, 52.52, 13.405), ("van", 2, 52.4, 13.06), ("van", 3, 51.34, 12.37)], ["id", "seq", "lat", "lon"])
w = Window.partitionBy("id").orderBy("seq")

def km(lat1, lon1, lat2, lon2):
    a = F.sin(F.radians(lat2 - lat1) / 2) ** 2 + F.cos(F.radians(lat1)) * F.cos(F.radians(lat2)) * F.pow(F.sin(F.radians(lon2 - lon1) / 2), 2)
    return 2 * 6371 * F.asin(F.sqrt(a))

legs = pts.withColumn("km", km(F.lag("lat").over(w), F.lag("lon").over(w), pts.lat, pts.lon)).na.fill(0.0, ["km"])
legs.select("seq", F.round("km", 3).alias("km"), F.round(F.sum("km").over(w) / math.pi).cast("int").alias("x"), F.degrees("lat").cast("float")).show()
