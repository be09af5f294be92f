from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("create table wallet_log (id bigint, kind string, amount decimal(10,2), day date)")
spark.sql("insert into wallet_log (id, kind, amount, day) values (1, 'credit', 100, '2024-01-01'), (2, 'debit', 30.25, '2024-01-01')".replace("'2024", "date '2024"))
spark.sql("insert into wallet_log select 3, 'debit', 80, date '2024-01-05'")
spark.sql("""select day, sum(decode(kind, 'credit', amount, -amount)) over (order by day, id) balance from wallet_log order by id""").show()
spark.sql("drop table wallet_log")
