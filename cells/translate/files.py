def _serve_files(files):
    """Have spark.read give the notebook's own tables for the names of their files."""
    from pyspark.sql import functions as F

    def quoted(name):
        return "`" + name.replace("`", "``") + "`"

    known = {}
    for name, table, is_csv, has_names in files:
        frame = spark.table(quoted(table))
        if not has_names:
            frame = frame.toDF(*[f"_c{i}" for i in range(len(frame.columns))])
        known[name] = frame, is_csv

    def conformed(frame, by_position, schema):
        names, columns = [name.lower() for name in frame.columns], []
        for i, field in enumerate(spark.createDataFrame([], schema).schema):
            if not by_position:
                i = names.index(field.name.lower()) if field.name.lower() in names else len(names)
            source = frame[quoted(frame.columns[i])] if i < len(names) else F.lit(None)
            columns.append(source.try_cast(field.dataType).alias(field.name))
        return frame.select(columns)

    class Reader:
        def __init__(self, real):
            self._real, self._schema = real, None

        def schema(self, schema):
            self._real.schema(schema)
            self._schema = schema
            return self

        def __getattr__(self, method):
            def call(*args, **kwargs):
                path = args[0] if args else kwargs.get("path")
                path = path[0] if isinstance(path, list) and len(path) == 1 else path
                name = str(path).replace("\\", "/").rpartition("/")[2]
                if method not in ("csv", "json", "parquet", "load") or name not in known:
                    result = getattr(self._real, method)(*args, **kwargs)
                    return self if result is self._real else result
                given = args[2:3] if method == "load" else args[1:2]
                schema = (given[0] if given else kwargs.get("schema")) or self._schema
                return conformed(*known[name], schema) if schema else known[name][0]

            return call

    real = getattr(type(spark), "_real", type(spark))
    read = property(lambda session: Reader(real.read.fget(session)))
    spark.__class__ = type(real.__name__, (real,), {"read": read, "_real": real})
