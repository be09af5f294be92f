-- The SQL around windows, on the table of the events suite.

-- name: filter
SELECT count(*), sum(price) FROM events WHERE qty BETWEEN 10 AND 60 AND amount > 2000 AND category <> 'category-0';

-- name: few_groups
SELECT city, count(*), sum(price), avg(amount), max(ts) FROM events GROUP BY city;

-- name: many_groups
SELECT count(*), max(n), sum(s) FROM (SELECT count(*) AS n, sum(qty) AS s FROM events GROUP BY user_id, day);

-- name: by_month
SELECT date_trunc('month', ts) AS month, category, sum(price) FROM events GROUP BY ALL;

-- name: count_distinct
SELECT city, count(DISTINCT user_id) FROM events GROUP BY city;

-- name: distinct_rows
SELECT count(*) FROM (SELECT DISTINCT user_id, city FROM events);

-- name: top_10
SELECT id, amount FROM events ORDER BY amount DESC, id LIMIT 10;

-- name: join_small
SELECT sum(amount / total) FROM events JOIN (SELECT city, sum(amount) AS total FROM events GROUP BY city) USING (city);

-- name: join_large
SELECT sum(a.qty * b.qty) FROM events AS a JOIN events AS b ON b.id = a.id + 1;

-- name: semi_join
SELECT count(*) FROM events WHERE user_id IN (SELECT user_id FROM events WHERE amount > 9990);

-- name: correlated
SELECT count(*) FROM events AS e WHERE amount > (SELECT avg(amount) FROM events WHERE user_id = e.user_id);

-- name: text_functions
SELECT sum(length(upper(city) || '/' || replace(category, '-', ' '))) FROM events WHERE city LIKE '%1%';

-- name: text_of_numbers
SELECT sum(length(strftime(ts, '%Y-%m-%d') || id::VARCHAR)) FROM events;

-- name: date_parts
SELECT sum(year(ts) + month(day) + hour(ts) + date_diff('day', DATE '2026-01-01', day)) FROM events;

-- name: arithmetic
SELECT sum(CASE WHEN qty > 50 THEN round(price * 1.2, 2) ELSE price END), sum(coalesce(amount, 0) * qty) FROM events;
