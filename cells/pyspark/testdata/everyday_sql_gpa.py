from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("""create temp view transcript as select * from values
  ('Lev', '2022S', 'A', 3), ('Lev', '2022S', 'C', 4), ('Lev', '2023S', 'B', 3), ('Mai', '2022S', 'A', 2) t(student, term, grade, credits)""")
spark.sql("""
select student, term,
  sum(sum(credits * case grade when 'A' then 4.0 when 'B' then 3.0 else 2.0 end)) over w / sum(sum(credits)) over w as gpa
from transcript group by student, term
window w as (partition by student order by term)""").show()
