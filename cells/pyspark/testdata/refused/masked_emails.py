from pyspark.sql import SparkSession, Window, functions as F
spark = SparkSession.builder.getOrCreate()
people = spark.createDataFrame([(1, " Joy.Lin@Mail.com", "555-0101"), (2, "joy.lin@mail.com ", None), (3, "raj+shop@web.org", "(555) 0199"), (4, "raj@web.org", "5550199")], ["id", "email", "phone"])
key = F.regexp_replace(F.lower(F.trim("email")), r"\+[^@]*", "")
w = Window.partitionBy(key)
out = people.select("id", F.min("id").over(w).alias("master"), F.first(F.regexp_replace("phone", r"\D", ""), ignorenulls=True).over(w).alias("phone"),
                    F.sha2(key, 256).substr(1, 8).alias("token"), F.mask(F.trim("email")).alias("shown"))
out.show()
