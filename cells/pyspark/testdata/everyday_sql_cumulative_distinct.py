from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("2024-01-02", "b"), ("2024-01-01", "a"), ("2024-01-02", "a"), ("2024-01-04", "c"), ("2024-01-04", "a")], ["d", "bird"])
df.createOrReplaceTempView("sightings")
spark.sql("""select d, count(distinct bird) seen, sum(sum(if(n = 1, 1, 0))) over (order by d) life_list
from (select *, row_number() over (partition by bird order by d) n from sightings) group by d""").show()
spark.sql("select d, bird, dense_rank() over (partition by d order by bird) + dense_rank() over (partition by d order by bird desc) - 1 kinds from sightings").show()
