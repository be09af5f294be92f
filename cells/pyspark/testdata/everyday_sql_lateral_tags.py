from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "go,sql", 5), (2, "sql", 9), (3, "go,rust", 2)], ["post", "tags", "votes"]).createOrReplaceTempView("posts")
spark.sql("""SELECT tag, post, votes, FIRST(post) OVER (PARTITION BY tag ORDER BY votes DESC) AS best,
  SIZE(COLLECT_SET(post) OVER (PARTITION BY tag)) n FROM (SELECT post, votes, EXPLODE(SPLIT(tags, ',')) tag FROM posts) WHERE tag NOT LIKE 'r%'""").show()
spark.sql("SELECT post, v FROM posts UNPIVOT (v FOR what IN (votes)) ORDER BY v DESC LIMIT 1 OFFSET 1").show()
