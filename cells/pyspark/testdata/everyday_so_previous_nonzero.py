import sys
from pyspark.sql import SparkSession
from pyspark.sql.window import Window
import pyspark.sql.functions as func

spark = SparkSession.builder.getOrCreate()
sc = spark.sparkContext
df = sc.parallelize([(1, 1, 0.0), (1, 2, 3.5), (1, 3, 0.0), (2, 1, 1.0), (2, 2, 0.0)]).toDF(("tank", "step", "level"))
win = Window.partitionBy("tank").orderBy("step").rowsBetween(-sys.maxsize, 0)
def fill(frame, name):
    return frame.withColumn(name + "_ff", func.last(func.when(frame[name] != 0, frame[name]), True).over(win))
fill(df, "level").show()
fill(df, "level").describe("level_ff").show()
