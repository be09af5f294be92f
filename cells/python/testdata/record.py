"""Record what CPython 3.12 does with every case: python3.12 record.py

A case is a line of a .txt file here (with ↵ for a line break), a program in
programs/, or an expression from generate.py. Each runs as a notebook cell,
after prelude.py.
"""

import ast
import contextlib
import io
import json
import os
import pathlib
import sys
import time
import traceback
import warnings

import generate

HERE = pathlib.Path(__file__).parent


def cases():
    for path in sorted(HERE.glob("*.txt")):
        yield from (line.replace("↵", "\n") for line in path.read_text().splitlines() if line)
    yield from (path.read_text() for path in sorted(HERE.glob("programs/*.py")))
    yield from generate.expressions(int(os.environ.get("SEED", 1)), int(os.environ.get("COUNT", 300)))


def run(source, names):
    compile(source, "cell", "exec")
    tree = ast.parse(source)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    value = last and eval(compile(ast.Expression(last.value), "cell", "eval"), names)
    if isinstance(value, complex):
        return False
    if value is not None:
        print(repr(value))
    return True


def record(source):
    case, out, names = {"source": source}, io.StringIO(), {"__name__": "__main__"}
    exec((HERE / "prelude.py").read_text(), names)
    try:
        with contextlib.redirect_stdout(out):
            if not run(source, names):
                return None
    except SyntaxError as e:
        case.update(error=f"{type(e).__name__}: {e.msg}", line=e.lineno)
    except BaseException as e:
        frame = [f for f in traceback.extract_tb(e.__traceback__) if f.filename == "cell"][-1]
        before = source.split("\n")[frame.lineno - 1].encode()[: frame.colno].decode()
        case.update(error=f"{type(e).__name__}: {e}".removesuffix(": "), line=frame.lineno, column=len(before) + 1)
    return case | {"out": out.getvalue()}


assert sys.version_info[:2] == (3, 12)
os.environ["TZ"] = "UTC"
time.tzset()
warnings.simplefilter("ignore")
lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in map(record, cases()) if case]
(HERE / "recorded.jsonl").write_text("".join(lines))
