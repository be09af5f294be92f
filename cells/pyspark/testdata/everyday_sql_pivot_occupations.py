from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("Yan", "oboe"), ("Abi", "harp"), ("Moe", "oboe"), ("Cal", "tuba"), ("Bex", "oboe")], ["name", "plays"])
spark.sql("""
select harp, oboe, tuba from (select *, rank() over (partition by plays order by name) seat from {band})
pivot (first(name) for plays in ('harp', 'oboe', 'tuba'))""", band=df).show()
