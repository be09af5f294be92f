from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
wide = spark.createDataFrame([("ann", 70, 82, None), ("bob", 90, 61, 75)], "name string, math int, art int, gym int")
subjects = wide.columns[1:]
pairs = ", ".join(f"'{s}', `{s}`" for s in subjects)
long = wide.select("name", F.expr(f"stack({len(subjects)}, {pairs}) as (subject, mark)"))
long.printSchema()
long.withColumn("best", F.first("subject").over(Window.partitionBy("name").orderBy(F.desc("mark")))).orderBy("name", "subject").show()
wide.select("name", F.explode(F.create_map(*[x for s in subjects for x in (F.lit(s), F.col(s))]))).orderBy("name", "key").show()
