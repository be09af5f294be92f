from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.executor.memoryFraction", "0.8")
try:
    spark.sql("SET spark.sql.extensions = x")
except Exception as e:
    print(e.getCondition())
spark.conf.set("spark.memory.fraction", "0.8")
