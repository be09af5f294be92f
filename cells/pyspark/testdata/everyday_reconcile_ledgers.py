from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
bank = spark.createDataFrame([("r9", 50.0), ("r2", 20.0), ("r2", 20.0), ("r5", 75.5)], ["ref", "amount"])
books = spark.createDataFrame([("r2", 20.0), ("r7", 11.0), ("r9", 50.0)], ["ref", "amount"])
def numbered(d, side):
    return d.withColumn("n", F.row_number().over(Window.partitionBy("ref", "amount").orderBy(F.lit(1)))).withColumn(side, F.lit(True))
out = numbered(bank, "in_bank").join(numbered(books, "in_books"), ["ref", "amount", "n"], "full_outer").fillna(False)
out.show()
out.filter(~(F.col("in_bank") & F.col("in_books"))).select("ref", F.when(F.col("in_bank"), "bank only").otherwise("books only").alias("issue")).show()
