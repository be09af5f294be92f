import os
import time
import warnings
from pprint import pprint
from collections import namedtuple, defaultdict
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession, Window
import pyspark.sql.functions as F
warnings.filterwarnings("ignore")
os.environ["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", "python3")
sc = SparkContext.getOrCreate(SparkConf().setAppName("x"))
spark = SparkSession(sc)
Lap = namedtuple("Lap", "driver lap secs")
df = spark.createDataFrame([Lap("A", 1, 91.2), Lap("A", 2, 90.1), Lap("B", 1, 90.8), Lap("B", 2, 92.4)])
t0 = time.time()
df = df.withColumn("total", F.sum("secs").over(Window.partitionBy("driver").orderBy("lap"))).withColumn("pos", F.rank().over(Window.partitionBy("lap").orderBy("total")))
places = defaultdict(list)
for r in df.orderBy("driver", "lap").toLocalIterator():
    places[r.driver].append(r.pos)
pprint(dict(places))
print(time.time() - t0 >= 0)
