from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
spark = SparkSession.builder.appName("x").getOrCreate()
spark.createDataFrame([(1,"ops","2019-03-01",50),(2,"ops","2020-07-15",65),(3,"dev","2018-01-31",90),(4,"dev","2021-11-30",90),(5,"dev","2022-02-28",70)], ["id","team","hired","pay"]).createOrReplaceTempView("staff")
spark.sql("""WITH t AS (SELECT *, to_date(hired) d FROM staff)
SELECT team, id, months_between(d, lag(d) OVER (PARTITION BY team ORDER BY d)) gap,
 concat(format_number(100*pay/sum(pay) OVER (PARTITION BY team), 1), '%') share,
 CASE ntile(2) OVER (ORDER BY pay DESC, id) WHEN 1 THEN 'upper' ELSE 'lower' END half FROM t ORDER BY 1, 2""").show()
