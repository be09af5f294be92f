from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "Jo", 85, 1), (2, "He", 80, 2), (3, "Sa", 60, 2), (4, "Ma", 90, 1), (5, "Ja", 69, 1), (6, "Ra", 85, 1)], "id int, name string, goals int, teamId int").createOrReplaceTempView("Player")
spark.createDataFrame([(1, "Owls"), (2, "Foxes")], "id int, name string").createOrReplaceTempView("Team")
spark.sql("""
SELECT Team, Player, Goals FROM (
  SELECT t.name AS Team, p.name AS Player, p.goals AS Goals, DENSE_RANK() OVER (PARTITION BY t.name ORDER BY p.goals DESC, p.id) AS rnk
  FROM Player p JOIN Team t ON p.teamId = t.id) ranked
WHERE rnk <= 3""").show()
