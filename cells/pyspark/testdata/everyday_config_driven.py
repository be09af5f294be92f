from dataclasses import dataclass, field
from pyspark.sql import SparkSession, Window, functions as F

@dataclass
class Feature:
    name: str
    fn: str
    rows: tuple = (Window.unboundedPreceding, Window.currentRow)
    by: list = field(default_factory=lambda: ["line"])

    def column(self):
        return F.expr(self.fn).over(Window.partitionBy(*self.by).orderBy("shift").rowsBetween(*self.rows)).alias(self.name)

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("L2", 1, 3), ("L1", 1, 0), ("L1", 2, 7), ("L1", 3, 2)], ["line", "shift", "defects"])
features = [Feature("total", "sum(defects)"), Feature("worst2", "max(defects)", (-1, 0)), Feature("clean", "count(if(defects = 0, 1, null))")]
print(features[1])
df.select("*", *(f.column() for f in features)).show()
