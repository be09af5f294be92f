CREATE TABLE orders (customer VARCHAR, day DATE, spend INTEGER);
INSERT INTO orders VALUES ('Ada', '2024-01-01', 30), ('Ada', '2024-03-30', 12), ('Bo', '2024-02-02', 7);

SELECT customer, day, sum(spend) AS spent,
       sum(sum(spend)) OVER (history RANGE INTERVAL 89 DAYS PRECEDING) AS spent_90d,
       day - lag(day) OVER history AS gap
FROM orders
GROUP BY customer, day
HAVING spent > 0
WINDOW history AS (PARTITION BY customer ORDER BY day)
ORDER BY customer, day
