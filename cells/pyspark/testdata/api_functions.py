import datetime as dt
from decimal import Decimal
from pyspark.sql import Row, SparkSession, Window, functions as F, types as T
from pyspark.sql.functions import col, lit

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([(3, "b", 7.5, 2), (1, "a", 2.5, None), (4, "a", None, 5), (2, "b", 1.0, 5), (5, None, 4.0, 1)], "id int, g string, x double, n long")
other = spark.createDataFrame([("a", "Ann", 1), ("c", "Cy", 2)], ["g", "name", "n"])
df = df.withColumn("d", F.date_add(lit(dt.date(2024, 1, 28)), "id")).withColumn("t", F.to_timestamp("d")).withColumn("a", F.array("id", lit(2))).filter("id < 4")
w = Window.partitionBy("g").orderBy("id")


def case(make):
    """Print what a step gives, or the class and condition of its error."""
    try:
        got = make()
        print((got.dtypes, [tuple(row) for row in got.collect()]) if hasattr(got, "collect") else got)
    except Exception as e:
        print(type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")


case(lambda: df.select(F.round("x"), F.bround("x", 0), F.ceil("x"), F.floor("x"), F.pow("x", 2), F.log(2.0, "id"), F.log("id"), F.pmod("id", 2), F.sign("x"), F.negate("x")))
case(lambda: df.select(F.coalesce("n", lit(0)), F.greatest("id", "n"), F.nvl2("n", "id", "x"), F.isnull("n"), F.nanvl("x", "id"), F.try_divide("id", lit(0)), F.ifnull("n", "id"), F.col("x").isNaN()))
case(lambda: df.select(F.concat_ws("-", "g", "id"), F.format_string("%s:%d", "g", "id"), F.lpad("g", 3, "*"), F.repeat("g", 2), F.substring("g", 1, 1), F.instr("g", "a"), F.locate("a", "g")))
case(lambda: df.select(F.split("g", ","), F.regexp_replace("g", "a", "z"), F.regexp_extract("g", "(a)", 1), F.translate("g", "a", "q"), F.initcap("g"), F.trim("g"), F.left("g", lit(1)), F.format_number("x", 2)))
case(lambda: df.select(F.year("d"), F.dayofweek("d"), F.weekofyear("d"), F.last_day("d"), F.trunc("d", "month"), F.date_trunc("month", "t"), F.date_format("d", "yyyy-MM"), F.next_day("d", "Mon")))
case(lambda: df.select(F.add_months("d", 1), F.months_between("d", lit("2024-01-01")), F.datediff("d", lit("2024-01-01")), F.date_sub("d", 1), F.unix_timestamp("t"), F.from_unixtime("id"), F.unix_date("d")))
case(lambda: df.select(F.to_date(lit("01/02/2024"), "dd/MM/yyyy"), F.make_date(lit(2024), "id", "id"), F.timestamp_seconds("id"), F.date_part(lit("year"), "d")))
case(lambda: df.select(F.extract(lit("YEAR"), "d"), F.timestamp_diff("DAY", "t", lit(dt.datetime(2024, 3, 1))), F.timestamp_add("HOUR", "id", "t")))
case(lambda: df.select((col("t") + F.expr("INTERVAL 1 HOUR")), col("t") - F.lag("t").over(w), (col("t") - dt.timedelta(hours=1)).alias("u"), col("d") > "2024-01-29", col("d") + 1))
case(lambda: df.select(F.make_dt_interval(hours="id").alias("i")))
case(lambda: df.select(F.size("a"), F.array_contains("a", 1), F.array_join("a", ","), F.sort_array("a", asc=False), F.array_sort("a"), F.element_at("a", 1), F.slice("a", 1, 1), F.array_distinct("a"), F.array_max("a"), col("a")[0]))
case(lambda: df.select(F.array_union("a", "a"), F.array_position("a", 2), F.sequence(lit(1), "id"), F.array_repeat("id", 2), F.get("a", 5)))
case(lambda: df.select("id", F.explode("a")))
case(lambda: df.select("id", F.posexplode("a")))
case(lambda: df.select("id", F.posexplode("a").alias("p", "v")))
case(lambda: df.select(F.median("x"), F.percentile("x", 0.5), F.percentile_approx("x", [0.5, 1.0]), F.mode("g"), F.max_by("id", "x"), F.count_if(col("x") > 2), F.approx_count_distinct("g"), F.any_value("id"), F.product("id")))
case(lambda: df.select(F.stddev("id"), F.variance("id"), F.covar_pop("id", "n"), F.bool_or(col("x") > 2), F.first_value("n", True), F.last("n"), F.array_agg("id"), F.count(lit(1)), F.countDistinct("g", "n")))
case(lambda: df.select(F.ntile(2).over(w), F.cume_dist().over(w), F.lag("g", 1, "?").over(w), F.last("n", ignorenulls=True).over(w), F.count("*").over(Window.partitionBy("g"))))
case(lambda: df.select(F.monotonically_increasing_id(), F.row_number().over(Window.orderBy(F.monotonically_increasing_id())).alias("r"), F.row_number().over(Window.orderBy(lit(1))).alias("q")))
case(lambda: df.select(F.call_function("upper", col("g"))))
case(lambda: F.daysBetween("d", "d"))
