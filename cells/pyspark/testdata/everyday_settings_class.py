from dataclasses import dataclass, field
from pyspark.sql import SparkSession, Window, functions as F

@dataclass(frozen=True)
class Spec:
    column: str
    lags: tuple = (1, 2)
    keys: list = field(default_factory=lambda: ["store"])

class Step:
    def __init__(self, spec):
        self.spec = spec
        self._window = Window.partitionBy(spec.keys).orderBy("week")
    def apply(self, df):
        raise NotImplementedError

class Lags(Step):
    def apply(self, df):
        return df.withColumns({f"lag{n}": F.lag(self.spec.column, n).over(self._window) for n in self.spec.lags})

class Expanding(Step):
    def apply(self, df):
        return df.withColumn("std", F.stddev_samp(self.spec.column).over(self._window))

spark = SparkSession.builder.getOrCreate()
spec = Spec("units")
print(spec)
df = spark.createDataFrame([(1, w, u) for w, u in enumerate([3, 5, 4])], ["store", "week", "units"])
for step in (Lags(spec), Expanding(spec)):
    print("running", step.__class__.__name__)
    df = step.apply(df)
df.na.drop(thresh=5).show()
