import math
from typing import List, Optional


def drawdown(prices: List[float]) -> Optional[float]:
    if not prices:
        return None
    peak, worst = float("-inf"), 0.0
    for p in prices:
        peak = max(peak, p)
        worst = min(worst, (p - peak) / peak)
    return worst


def slope(ys):
    n = len(ys)
    mx, my = (n - 1) / 2, sum(ys) / n
    try:
        return sum((x - mx) * (y - my) for x, y in enumerate(ys)) / sum((x - mx) ** 2 for x in range(n))
    except ZeroDivisionError as e:
        return "n/a (%s)" % e


def haversine(lat1, lon1, lat2, lon2):
    lat1, lon1, lat2, lon2 = map(math.radians, [lat1, lon1, lat2, lon2])
    a = math.sin((lat2 - lat1) / 2) ** 2 + \
        math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371 * math.asin(math.sqrt(a))


days = lambda i: i * 86400
prices = [100, 104.5, 98.25, 110, 87.3]
for i in range(len(prices)):
    window = prices[max(0, i - 2):i + 1]
    grade = ("low" if window[-1] < 95 else
             "mid" if window[-1] < 105 else "high")  # a comment
    print(-days(i), window, drawdown(window), slope(window), grade, (prices[i] / prices[0]) ** (1 / (i + 1)) - 1)
print(haversine(59.91, 10.75, -12.05, -77.04))
