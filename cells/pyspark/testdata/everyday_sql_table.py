from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.sql("DROP TABLE IF EXISTS ledger")
spark.sql("CREATE TABLE ledger (id INT, account VARCHAR(10), kind STRING, amount DECIMAL(10,2), booked DATE) USING parquet")
spark.sql("INSERT INTO ledger VALUES (1, 'x', 'credit', 100, DATE '2024-01-01'), (2, 'x', 'debit', 30.5, DATE '2024-01-03'), (3, 'y', 'debit', 7, DATE '2024-01-03')")
spark.sql("""SELECT id, SUM(CASE kind WHEN 'credit' THEN amount ELSE -amount END) OVER (PARTITION BY account ORDER BY booked, id) balance,
  year(booked) year, month(booked) month, day(booked) day, amount value, LAST_VALUE(kind) OVER (ORDER BY id) last FROM ledger ORDER BY id;""").show()
spark.read.table("ledger").select(F.max("amount").over(Window.partitionBy())).show()
spark.sql("DROP TABLE ledger")
