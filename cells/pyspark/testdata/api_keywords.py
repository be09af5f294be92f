from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for word in """both leading trailing check column constraint create default foreign primary references table unique user grant filter over
within day year hour second minute month varying precision character to with window limit offset order group when then else case cast
collate only any some array lateral fetch for having into using natural cross inner outer left full semi anti rank value first last""".split():
    try:
        print(word, spark.sql(f"select max(id) over () {word}, id + 1 {word} from range(1)").collect())
    except Exception as e:
        print(word, type(e).__name__)
spark.range(1).createOrReplaceTempView("Listed")
spark.range(1).write.saveAsTable("listed_too")
print([t for t in spark.catalog.listTables() if t.name.lower().startswith("listed")])
spark.sql("show tables like 'listed*'").show()
spark.sql("drop table listed_too")
for sum_ in "1.5D div 2", "2L div 1.5D", "1.5D div 2.0D", "1.5D div 2.0", "1.5F div 2.0D":
    try:
        spark.sql("select " + sum_)
    except Exception as e:
        print(sum_, e.getCondition())
