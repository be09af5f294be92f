from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("Brazil", y) for y in (1958, 1962, 1970, 1994)] + [("Italy", 1934), ("Italy", 1938)], ["team", "year"]).createOrReplaceTempView("cups")
spark.sql("""select team, year, year - lag(year, 1, year) over (partition by team order by year) wait,
count(*) over (partition by team order by year range between 12 preceding and 1 preceding) recent,
if(lead(year) over (partition by team order by year) - year = 4, 'defended', null) note from cups order by year desc""").show()
