"""Times cells on a peer, for BenchmarkBesidePeers.

Each line of input is a cell, as a JSON string. Each line of output is its time in
nanoseconds, then what it printed, as a JSON string.
"""

import contextlib
import io
import json
import sys
import time
from collections.abc import Callable, Iterator

Run = Callable[[str], str]


@contextlib.contextmanager
def jupyter() -> Iterator[Run]:
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()

    def run(code: str) -> str:
        messages: list[dict] = []
        client.execute_interactive(code, output_hook=messages.append)
        return "".join(m["content"].get("text", m["content"].get("evalue", "")) for m in messages)

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@contextlib.contextmanager
def spark() -> Iterator[Run]:
    from pyspark.sql import SparkSession

    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.sql.shuffle.partitions", "1")  # the quickest for six rows
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )

    def run(code: str) -> str:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, {"spark": session})
        return printed.getvalue()

    with session:
        yield run


def timed(run: Run, code: str, start: int) -> str:
    printed = run(code)
    return f"{time.perf_counter_ns() - start} {json.dumps(printed, ensure_ascii=False)}"


if sys.argv[1] == "launch":  # each cell gets a new kernel, whose start is timed too
    for line in sys.stdin:
        start = time.perf_counter_ns()
        with jupyter() as run:
            answer = timed(run, json.loads(line), start)
        print(answer, flush=True)
else:
    with {"jupyter": jupyter, "spark": spark}[sys.argv[1]]() as run:
        for line in sys.stdin:
            print(timed(run, json.loads(line), time.perf_counter_ns()), flush=True)
