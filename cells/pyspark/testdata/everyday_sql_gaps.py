from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(i,) for i in (1, 2, 3, 7, 8, 10)], "n int").createOrReplaceTempView("logs")
query = """
-- islands
select min(n) start, max(n) end, count(1) size, concat_ws(',', sort_array(collect_list(cast(n as string)))) values
from (select n, n - row_number() over (order by n) as grp from logs) x
group by grp having count(1) >= {least}
order by start
"""
spark.sql(query.format(least=2)).show()
spark.sql("select n + 1 as gap_from, nxt - 1 gap_to from (select n, lead(n, 1, n + 1) over (order by n) nxt from logs) where nxt - n > 1").show()
spark.sql("SELECT n, n / 2, n div 2, n * 1.0 / sum(n) over (), percent_rank() over (order by n desc) FROM logs ORDER BY n LIMIT 2").show(truncate=False)
