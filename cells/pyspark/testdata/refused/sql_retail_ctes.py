from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""create or replace temporary view spend(customer, bought, amount) as values
 (1, timestamp '2022-06-01 10:00:00', 19.99), (1, timestamp '2022-06-03 12:30:00', 5.00), (1, timestamp '2022-07-09 09:00:00', 120.10),
 (2, timestamp '2022-06-20 18:00:00', 42.00), (2, timestamp '2022-06-21 18:00:00', 42.00)""")
spark.sql("""
with numbered as (
  select *, row_number() over w as nth, amount - avg(amount) over (partition by customer) as off_mean,
         bought::date - lag(bought::date) over w as since
  from spend window w as (partition by customer order by bought)
)
select customer, nth, off_mean, since, extract(day from since) days, to_char(amount, '$999.99') as shown from numbered
""").show(truncate=False)
