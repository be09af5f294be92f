import datetime as dt
import functools
import random
from collections import defaultdict

random.seed(7)
START = dt.datetime(2024, 1, 1, 8)
events = sorted(
    (f"u{random.randint(1, 3)}", START + dt.timedelta(minutes=random.randrange(600)), round(random.uniform(5, 99), 2))
    for _ in range(20)
)


def logged(fn):
    @functools.wraps(fn)
    def inner(*args, **kwargs):
        print(f"-> {fn.__name__}({len(args)} args, {sorted(kwargs)})")
        return fn(*args, **kwargs)

    return inner


def sessions(rows, gap=dt.timedelta(minutes=45)):
    current = []
    for row in rows:
        if current and row[1] - current[-1][1] > gap:
            yield current
            current = []
        current.append(row)
    if current:
        yield current


@logged
def report(events, *, width=8):
    by_user = defaultdict(list)
    for event in events:
        by_user[event[0]].append(event)
    for user, rows in by_user.items():
        for n, s in enumerate(sessions(rows), start=1):
            (_, first, _), *rest = s
            total = sum(amount for *_, amount in s)
            print(f"{user:<4}{n:>2} {first:%H:%M} {str(s[-1][1] - first):>{width}} {total:{width},.2f} {total / len(s)}")


if __name__ == "__main__":
    report(events, width=9)
