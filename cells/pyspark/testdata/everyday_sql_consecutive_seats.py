from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(1, 11).selectExpr("id as seat", "id % 4 != 0 as free").createOrReplaceTempView("cinema")
query = """
-- three free seats side by side
select seat as first_seat, seat + 2 `last seat`
from (select *, sum(cast(free as int)) over (order by seat rows between current row and 2 following) run from cinema) x
where run = 3;
"""
spark.sql(query).show()
spark.sql("select seat, every(free) over (order by seat rows 1 preceding) pair, count_if(free) over (order by seat desc) from cinema limit 4").show(truncate=False)
