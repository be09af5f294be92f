from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
from pyspark.sql.types import DoubleType
rates = spark.sparkContext.broadcast({"EUR": 1.1, "USD": 1.0})

@F.udf(returnType=DoubleType())
def usd(amount, currency):
    return amount * rates.value[currency]

df = spark.createDataFrame([(1, 10.0, "EUR"), (2, 5.0, "USD")], ["id", "amount", "cur"])
w = Window.orderBy("id")
df.withColumn("total", F.sum(usd("amount", "cur")).over(w)).show()
try:
    df.withColumn("prev", usd(F.lag("amount").over(w), "cur")).show()
except Exception as e:
    print(type(e).__name__)
