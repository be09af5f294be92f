from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "rock,pop", 8.5), (2, "pop", 9.0), (3, "jazz,rock", 7.0)], ["id", "genres", "score"]).createOrReplaceTempView("albums")
spark.sql("""SELECT genre, id, score, RANK() OVER (PARTITION BY genre ORDER BY score DESC) rank, CAST(AVG(score) OVER (PARTITION BY genre) AS DECIMAL(3,1)) avg
FROM albums LATERAL VIEW explode(split(genres, ',')) g AS genre ORDER BY genre, rank""").show()
spark.sql("select id, score, lag(score) over (order by id) as prev, score - prev as change, case when change > 0 then 'up' else 'down' end trend from albums").show()
spark.sql("select distinct first_value(id) over (order by score desc) best, last_value(id) over (order by score desc rows between unbounded preceding and unbounded following) worst from albums").show()
spark.sql("select 'all' g, max(score) s from albums union all select cast(id as string), sum(score) over (order by id) from albums order by 1").show()
