"""Run the course's PySpark on real Spark. TestCourseOnSpark sends the lessons as JSON, and reads back what each program printed."""

import contextlib
import io
import json
import os
import sys
import time

os.environ.update(TZ="UTC", SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
time.tzset()

from pyspark.sql import SparkSession  # noqa: E402 (it reads the environment)

root = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", "1").getOrCreate()
root.sparkContext.setLogLevel("OFF")


def variables(tables):
    """A new session with a lesson's tables, as variables and as views."""
    spark = root.newSession()
    names = {"spark": spark}
    for table in tables or []:
        texts = spark.createDataFrame(table["rows"], ", ".join(f"`{name}` string" for name, _ in table["columns"]))
        names[table["name"]] = frame = texts.select([texts[name].cast(kind).alias(name) for name, kind in table["columns"]])
        frame.createOrReplaceTempView(table["name"])
    return names


def run(source, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(source, names)
        except Exception as error:
            condition = error.getCondition() if hasattr(error, "getCondition") else None
            print("ERROR", type(error).__name__, condition or "-")
    return printed.getvalue()


outputs = {}
for lesson in json.load(sys.stdin):
    shared = variables(lesson["tables"])
    for program in lesson["programs"]:
        outputs[program["id"]] = run(program["source"], variables(lesson["tables"]) if program["alone"] else shared)
json.dump(outputs, sys.stdout)
