from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("app", "card", 40), ("app", "cash", 10), ("till", "cash", 50)], ["channel", "pay", "n"]).createOrReplaceTempView("sales_mix")
spark.sql("""SELECT channel, pay, SUM(n) n, SUM(n) / MAX(SUM(n)) OVER () share FROM sales_mix GROUP BY ROLLUP (channel, pay)
ORDER BY channel NULLS LAST, pay NULLS LAST""").show()
spark.sql("SELECT channel, card, cash, card - LAG(card, 1, 0) OVER (ORDER BY channel) d FROM sales_mix PIVOT (SUM(n) FOR pay IN ('card' card, 'cash' cash))").show()
