from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([("a", 1, "on"), ("a", 2, "on"), ("a", 3, "off"), ("a", 4, "on"), ("b", 1, "off")], ["lamp", "t", "state"]).createOrReplaceTempView("lamps")
spark.sql("""
    SELECT lamp, state, MIN(t) AS t_from, MAX(t) AS t_to
    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY lamp ORDER BY t) - ROW_NUMBER() OVER (PARTITION BY lamp, state ORDER BY t) AS island FROM lamps) AS x
    GROUP BY lamp, state, island
""").show()
spark.sql("SELECT lamp, MAX(state) s, MAX(t) FROM lamps GROUP BY lamp, t % 2").show()
spark.sql("SELECT l.*, s.n FROM lamps l, LATERAL (SELECT COUNT(*) n FROM lamps p WHERE p.lamp = l.lamp AND p.t <= l.t) s ORDER BY lamp, t").show()
