from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import col, sum as suma, desc, dense_rank, to_date, month, upper, regexp_replace
spark = SparkSession.builder.appName("Ventas").getOrCreate()
ventas = spark.createDataFrame([("José", "León", "15/01/2024", "1.200,50"), ("Ángela", "León", "03/02/2024", "980,00"), ("Íñigo", "Cádiz", "20/02/2024", "2.000,00")], ["vendedor", "región", "fecha", "importe"])
ventas = ventas.withColumn("año_mes", month(to_date("fecha", "dd/MM/yyyy"))).withColumn("importe", regexp_replace(regexp_replace("importe", r"\.", ""), ",", ".").cast("double"))
ventana = Window.partitionBy("región").orderBy(desc("importe"))
ventas.withColumn("posición", dense_rank().over(ventana)).withColumn("acumulado", suma("importe").over(ventana)).orderBy(upper(col("vendedor"))).show()
ventas.printSchema()
