from pyspark.sql import SparkSession
from pyspark.sql.window import Window
from pyspark.sql.functions import col, lag, unix_timestamp, from_unixtime, when, floor, concat_ws, lit

def main():
    spark = (SparkSession.builder.appName("headway").config("spark.sql.adaptive.enabled", "true").getOrCreate())
    spark.sparkContext.setLogLevel("WARN")
    rows = "12,Mill,07:00|12,Mill,07:12|12,Mill,07:14|9,Quay,06:55|9,Quay,08:10".split("|")
    df = spark.createDataFrame([r.split(",") for r in rows], ["route", "stop", "time"])
    secs = unix_timestamp("time", "HH:mm")
    gap = secs - lag(secs).over(Window.partitionBy("route", "stop").orderBy("time"))
    df = df.withColumn("headway", from_unixtime(gap, "HH:mm:ss")).withColumn("flag", when(gap < 180, "bunched").when(gap > 3600, "gap"))
    df.show()
    df.groupBy("flag").count().show()
    for row in df.where(col("flag").isNotNull()).collect():
        print(f"route {row.route:>3} at {row['time']}: {row.flag!r}")
    spark.stop()

if __name__ == "__main__":
    main()
