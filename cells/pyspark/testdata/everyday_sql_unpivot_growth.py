from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("Lyon", 500, 513, 522), ("Nice", 343, None, 348)], ["city", "y2010", "y2015", "y2020"]).createTempView("pop")
spark.sql("""
select city, yr, people, people - first_value(people) over (partition by city order by yr) as since_start
from pop unpivot (people for yr in (y2010, y2015, y2020))
""").show()
spark.sql("select city, k, v, max(v) over (partition by city) m from pop lateral view posexplode(array(y2010, y2020)) t as k, v").show()
