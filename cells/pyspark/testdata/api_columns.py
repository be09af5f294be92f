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


case(lambda: df.select(-col("x"), ~(df.x > 1), df.x ** 2, df.x != 1, df.x.between(1, 3), 1 - df.id, 2 * df.id, 10 / df.id, df.id % 2))
case(lambda: df.select(df.g.startswith("a"), df.g.like("a%"), df.g.substr(1, 2), df.n.eqNullSafe(5), df.x.cast("int"), (df.x + 1).cast(T.IntegerType()), df.g.rlike("^a"), df.g.contains("b")))
case(lambda: df.select(df.id.isin([1, 2]), df.id.isin(3), df.g.isNull(), df.g.isNotNull(), df.id.bitwiseAND(1), (df.id > 1) & (df.id < 4) | df.g.isNull(), df.id - (df.id - 1)))
case(lambda: df.select(lit(1e10), lit(dt.date(2020, 1, 1)), lit(None), lit([1, 2]), lit("it's"), lit(Decimal("1.50")), lit(True), lit(dt.datetime(2020, 1, 1, 2, 3)), lit(-1)).limit(1))
case(lambda: df.select(lit(dt.timedelta(days=1, seconds=5)).alias("t")).limit(1))
case(lambda: df.select("ID", col("G"), df["X"]))
case(lambda: df.select(F.struct("id", df.x.alias("k"), lit(1)).alias("s")).select("s.*", "s.k", col("s").id, col("s")["k"]))
case(lambda: df.withColumnRenamed("x", "y").select(F.struct("y").alias("s")))
case(lambda: df.select(F.struct("*").alias("s")).limit(1))
case(lambda: df.withColumnRenamed("x", "a.b").select(col("`a.b`") + 1, "`a.b`"))
case(lambda: df.select(F.when(df.id > 3, "hi").when(df.id > 1, "mid").otherwise("lo"), F.when(df.id > 3, 1)))
case(lambda: df.select((df.id + 1).alias("a"), (col("a") * 2).alias("b")))
case(lambda: df.selectExpr("*", "id + 1 AS j", "sum(x) OVER (PARTITION BY g ORDER BY id ROWS 1 PRECEDING)", "CASE WHEN id > 2 THEN 1 END").orderBy("id"))
case(lambda: df.selectExpr("* EXCEPT (x, n)", "extract(year FROM DATE '2020-01-02') y", "cast(id AS string) || 'z'"))
case(lambda: df.selectExpr("count(*)", "max(id) - min(id)"))
case(lambda: df.withColumn("a", F.array("id", "n")).select(F.expr("transform(a, id -> id + x)").alias("t"), F.filter("a", lambda v: v > df.x).alias("f"), F.exists("a", lambda v: v == 5).alias("e")))
case(lambda: df.withColumn("a", F.array("id", "id")).select(F.zip_with("a", "a", lambda p, q: p * q).alias("z"), F.forall("a", lambda v: v > 1).alias("f"), F.aggregate("a", lit(0), lambda s, v: s + v, lambda s: s * 2).alias("g")))
case(lambda: df.withColumns({"id": df.id * 2, "z": df.id}))
case(lambda: df.withColumnsRenamed({"id": "k", "zz": "y"}).toDF("a", "b", "c", "d").drop("a", "nope", col("b")))
case(lambda: df[df.id > 3][["id", "g"]])
case(lambda: [df.x + 1, 1 - col("x"), ~col("x"), col("x").alias("y"), col("x").desc(), lit("a"), col("x").cast("int"), F.sum("x").over(w.rowsBetween(-2, 0))])
case(lambda: (repr(df), df.schema, df.schema["id"].dataType == T.IntegerType(), df.schema.names, df.schema.simpleString()))
case(lambda: df.select("id").select(df.x))
case(lambda: df.withColumn("x", df.x + 1).select(df.x))
case(lambda: df["zz"])
case(lambda: df.zz)
case(lambda: df.withColumn("a", 1))
case(lambda: df.filter(1))
case(lambda: df.filter(df.id))
case(lambda: sum(df.x))
case(lambda: max(df.x, 1))
case(lambda: round(df.x, 2))
case(lambda: df.x.foo())
case(lambda: df.filter(df.id > 1 & df.id < 3))
case(lambda: df.x.otherwise(1))
case(lambda: df.withColumn("a", F.sum("x")))
case(lambda: df.select(F.sum("x").cast("int").over(w)))
case(lambda: df.select((F.sum("x") + 1).over(w)))
case(lambda: df.select(F.expr("id +")))
case(lambda: df.toDF("a"))
