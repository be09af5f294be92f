WITH totals AS (SELECT s.shop, sum(s.units) AS units FROM sales s WHERE s.shop NOT IN (SELECT shop FROM closed) GROUP BY s.shop)
SELECT h.city, t.units, t.units / sum(t.units) OVER () AS share
FROM totals t JOIN shops h ON t.shop = h.shop
