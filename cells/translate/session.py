# Starts Spark and gives it this notebook's tables. Run this cell first.
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.ansi.enabled", "true")
spark.conf.set("spark.sql.session.timeZone", "UTC")
spark.conf.set("spark.sql.repl.eagerEval.enabled", "true")
_tables = globals().get("_tables", {})


def _add_table(name, frame):
    """Make a temporary view, and a variable too unless its name is in use."""
    import builtins

    frame.createOrReplaceTempView("`" + name.replace("`", "``") + "`")
    if not hasattr(builtins, name) and globals().get(name) is _tables.get(name):
        globals()[name] = _tables[name] = frame


def _from_parquet(schema, encoded):
    """Read a Parquet file that is written out in base64."""
    import atexit, base64, pathlib, shutil, tempfile

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    file = pathlib.Path(folder, "table.parquet")
    file.write_bytes(base64.b64decode(encoded))
    stored = spark.read.parquet(file.as_uri())
    fields = spark.createDataFrame([], schema).schema
    return stored.select([stored[i].cast(f.dataType).alias(f.name) for i, f in enumerate(fields)])
