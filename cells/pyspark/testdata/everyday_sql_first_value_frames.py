from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Ike", 3, 7.5), ("Jun", 1, 9.0), ("Kay", 2, None)], ["diver", "round", "score"])
df.selectExpr("diver", "round", "last_value(score) over (order by round) as lv",
              "last(score, true) over (order by round rows between unbounded preceding and unbounded following) lv_all",
              "any_value(diver) over (order by round desc) a", "round(avg(score) over (), 1)").show()
