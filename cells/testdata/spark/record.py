"""Record what Spark answers to each statement that has no answer yet.

Usage: python record.py FILE...   (any Python with pyspark 4.1.2 and Java 17)

A statement is a line that starts with "> " or "? ". Its answer is the indented lines below it.
"""

import pathlib
import sys

from pyspark.sql import SparkSession


def answer(spark, statement):
    try:
        frame = spark.sql(statement)
        shown = frame._jdf.showString(1000, 0, True)
    except Exception as error:
        condition = error.getCondition() if hasattr(error, "getCondition") else None
        return [f"ERROR {type(error).__name__} {condition or '-'}"]
    fields = frame.schema.fields
    head = [f"{f.name}: {f.dataType.simpleString()}{'?' if f.nullable else ''}" for f in fields]
    # A vertical table has a line for each value, after names that are padded to one width.
    start = max(len(f.name) for f in fields) + 4
    records = [record.split("\n")[1:] for record in shown.split("-RECORD ")[1:]]
    rows = [[line[max(start, 7):].rstrip(" ") for line in record[: len(fields)]] for record in records]
    return [" | ".join(cells).rstrip(" ") for cells in [head, *rows]]


def record(spark, path):
    spark.conf.set("spark.sql.ansi.enabled", str(path.stem != "ansi_off"))
    for statement in (path.parent / "tables.sql").read_text().split(";")[:-1]:
        spark.sql(statement)
    lines, recorded = path.read_text().splitlines(), []
    for line, following in zip(lines, [*lines[1:], ""]):
        recorded.append(line)
        if line[:2] in ("> ", "? ") and not following.startswith("  "):
            recorded += ["  " + text for text in answer(spark, line[2:])]
    path.write_text("\n".join(recorded) + "\n")


session = SparkSession.builder.master("local[1]").getOrCreate()
session.conf.set("spark.sql.session.timeZone", "UTC")
session.conf.set("spark.sql.shuffle.partitions", "1")
for name in sys.argv[1:]:
    record(session, pathlib.Path(name))
