import datetime as dt
from decimal import Decimal
from pyspark.sql import Row, SparkSession, Window, functions as F, types as T
from pyspark.sql.functions import col, lit

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(3, "b", 7.5, 2), (1, "a", 2.5, None), (4, "a", None, 5), (2, "b", 1.0, 5), (5, None, 4.0, 1)], "id int, g string, x double, n long")
other = spark.createDataFrame([("a", "Ann", 1), ("c", "Cy", 2)], ["g", "name", "n"])
w = Window.partitionBy("g").orderBy("id")


def case(make):
    """Print what a step gives, or the class and condition of its error."""
    try:
        got = make()
        print((got.dtypes, [tuple(row) for row in got.collect()]) if hasattr(got, "collect") else got)
    except Exception as e:
        print(type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")


case(lambda: spark.createDataFrame([(1,), (2.5,)], ["a"]))
case(lambda: spark.createDataFrame([(1,), ("a",)], ["a"]))
case(lambda: spark.createDataFrame([(None,)], ["a"]))
case(lambda: spark.createDataFrame([], ["a"]))
case(lambda: spark.createDataFrame([], "a int"))
case(lambda: spark.createDataFrame([1, 2], ["a"]))
case(lambda: spark.createDataFrame([1, 2], T.IntegerType()))
case(lambda: spark.createDataFrame([(1,)], "a double"))
case(lambda: spark.createDataFrame([(1, 2)], "a int"))
case(lambda: spark.createDataFrame([(1,)], ["a", "b"]))
case(lambda: spark.createDataFrame([(None,)], "a int not null"))
case(lambda: spark.createDataFrame([(2 ** 40,)], "a int"))
case(lambda: spark.createDataFrame([("2020-01-01",)], "a date"))
case(lambda: spark.createDataFrame([(1, True, 2.5, dt.date(2020, 1, 1))], "a string, b string, c string, d string"))
case(lambda: spark.createDataFrame([{"b": 1, "a": Decimal("1.5")}, {"c": [1], "b": 2}]))
case(lambda: spark.createDataFrame([(1, (1, 2), dt.timedelta(1, 5), [Row(p=1)])], ["a"]))
case(lambda: spark.createDataFrame([Row(b=1, a="x")], ["p", "q"]))
case(lambda: spark.createDataFrame([(Decimal("1.005"), 0.1)], "d decimal(5,2), f float"))
case(lambda: spark.createDataFrame(zip(range(2), "ab"), ("a", "a")))
case(lambda: (Row(a=1, b=Row(c=2)).asDict(True), Row("a", "b"), Row("a", "b")(1, 2), "a" in Row(a=1), Row(a=1) == (1,), Row(a=1)[0]))
case(lambda: Row(a=1)["b"])
case(lambda: Row(a=1).b)
case(lambda: df.select(F.udf(lambda v: 1 / 0)("x")))
case(lambda: df.select(F.udf(lambda v: v)("x"), F.udf(lambda v: [v])("x"), F.udf(lambda v: v, "double")("id"), F.udf(lambda v: v, "int")("x"), F.udf(lambda v: v > 1)("id")))
case(lambda: df.select(F.udf(lambda r: [r.id, r["id"] + 1], "array<long>")(F.struct("id")).alias("a"), F.udf(lambda: dt.date(2020, 1, 2), T.DateType())().alias("d")))
case(lambda: df.filter("x IS NOT NULL").filter(F.udf(lambda v: v > 2, "boolean")("x")))
case(lambda: df.filter("id > 1").createOrReplaceTempView("v"))
case(lambda: spark.sql("WITH windowed AS (SELECT id, g FROM v) SELECT v.id, w.g FROM v JOIN windowed w ON v.id = w.id ORDER BY 1").withColumn("r", F.rank().over(Window.orderBy("id"))).filter("r < 3"))
case(lambda: spark.sql("SELECT id, id FROM v WHERE id > ? ORDER BY x", args=[3]).limit(1))
case(lambda: spark.sql("SELECT {d.id} FROM {d} WHERE g = {g} AND {c} > 1", d=df, g="a", c=col("id")))
case(lambda: df.filter("id IN (SELECT id FROM v) AND x > (SELECT min(x) FROM v)"))
case(lambda: spark.table("v").withColumn("id", col("v.id") * 2).createOrReplaceTempView("v"))
case(lambda: spark.sql("CREATE OR REPLACE TEMP VIEW u AS SELECT max(id) AS m FROM v").collect())
case(lambda: spark.table("u"))
case(lambda: df.createTempView("v"))
case(lambda: (spark.catalog.dropTempView("v"), spark.catalog.tableExists("v"), spark.catalog.tableExists("u"), spark.version))
case(lambda: spark.sql("SELECT * FROM v"))
case(lambda: df.show(2, vertical=True))
case(lambda: df.limit(0).show(vertical=True))
case(lambda: df.select(F.array(F.struct("id")).alias("a"), lit("a\tb" * 9)).show(1, 7))
case(lambda: df.select(F.array(F.struct("id")).alias("a")).printSchema())
