from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "2019-08-01", "2019-08-02"), (2, "2019-08-02", "2019-08-02"), (1, "2019-08-11", "2019-08-12"), (3, "2019-08-24", "2019-08-24")], ["cust", "ordered", "wanted"]).createOrReplaceTempView("Delivery")
spark.sql("""select round(100 * avg(case when ordered = wanted then 1 else 0 end), 2) as immediate_pct
from Delivery where (cust, ordered) in (select cust, min(ordered) from Delivery group by cust)""").show()
spark.sql("""select round(100.0 * count(*) filter (where ordered = wanted) / count(*), 2) pct
from (select *, rank() over (partition by cust order by ordered) r from Delivery) where r = 1""").show()
