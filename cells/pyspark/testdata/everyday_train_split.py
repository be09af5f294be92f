from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
df = spark.range(10).select((F.col("id") % 2).alias("user"), F.col("id").alias("t"), (F.col("id") * 7 % 5).cast("double").alias("y"))
w = Window.partitionBy("user").orderBy("t")
df = df.withColumn("split", F.when(F.percent_rank().over(w) < 0.7, "train").otherwise("test"))
others = (F.sum("y").over(Window.partitionBy("user")) - F.col("y")) / (F.count("y").over(Window.partitionBy("user")) - 1)
df = df.withColumn("loo", others).withColumn("slope", F.covar_pop("t", "y").over(w) / F.nullif(F.var_pop("t").over(w), F.lit(0))).withColumn("mode", F.median("y").over(Window.partitionBy("user")))
train, test = (df.where(df.split == s).drop("split") for s in ("train", "test"))
train.orderBy("user", "t").show()
test.describe().show()
print((train.count(), len(train.columns)))
