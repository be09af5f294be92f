from pyspark import SparkContext, SparkConf
from pyspark.sql import SQLContext, Row
from pyspark.sql.window import Window
from pyspark.sql.functions import percent_rank

sc = SparkContext.getOrCreate(SparkConf().setAppName("old"))
sqlContext = SQLContext(sc)
lines = sc.parallelize(["ash,12", "yew,90", "fir,45"])
df = sqlContext.createDataFrame(lines.map(lambda l: l.split(",")).map(lambda p: Row(tree=p[0], age=int(p[1]))))
df.select("tree", percent_rank().over(Window.orderBy(df.age)).alias("p")).show()
