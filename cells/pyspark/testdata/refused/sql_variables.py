from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
N, cols = 2, ["genre", "title"]
books = spark.createDataFrame([("sf", "Orbit", 4.5), ("sf", "Nova", 4.1), ("sf", "Dust", 3.0), ("crime", "Alibi", 3.9)], cols + ["stars"])
books.createOrReplaceTempView("books")
top = spark.sql(f"""
    SELECT * EXCEPT (rn) FROM (
        SELECT {', '.join(cols)}, stars, ROW_NUMBER() OVER (PARTITION BY genre ORDER BY stars DESC) rn FROM books
    ) WHERE rn <= {N}""")
top.cache().count()
top.show()
top.createOrReplaceTempView("top")
spark.sql("SELECT genre, CONCAT_WS(', ', COLLECT_LIST(title)) titles, CAST(AVG(stars) AS DECIMAL(3,2)) FROM top GROUP BY genre").show()
print(spark.catalog.isCached("books"))
