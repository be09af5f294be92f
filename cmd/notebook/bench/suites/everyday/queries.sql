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

-- name: left_join
SELECT count(n), sum(n) FROM events LEFT JOIN (SELECT user_id, count(*) n FROM events WHERE qty = 1 GROUP BY 1) USING (user_id);

-- name: two_keys
SELECT sum(n) FROM events JOIN (SELECT user_id, day, count(*) n FROM events GROUP BY ALL) USING (user_id, day);

-- name: exists
SELECT count(*) FROM events e WHERE EXISTS (FROM events WHERE user_id = e.user_id AND amount > 9990);

-- name: scalar_subquery
SELECT count(*) FROM events WHERE amount > (SELECT avg(amount) FROM events);

-- name: in_list
SELECT count(*) FROM events WHERE qty IN (1,5,9,22,47) OR city IN ('city-1','city-22');

-- name: case_text
SELECT CASE WHEN qty < 10 THEN 'low' WHEN qty < 60 THEN 'mid' ELSE 'high' END AS b, count(*) FROM events GROUP BY 1;

-- name: round_float
SELECT sum(round(amount / qty, 2)), sum(greatest(qty, 50)), sum(abs(amount - 5000)), sum(amount / nullif(qty, 1)) FROM events;

-- name: clock_parts
SELECT sum(epoch(ts)), sum(date_diff('minute', day::TIMESTAMP, ts)), max(date_trunc('hour', ts)) FROM events;

-- name: modulo
SELECT sum(id % 7), sum(id // 10), sum(floor(amount)::INT) FROM events;

-- name: except
SELECT count(*) FROM (SELECT user_id FROM events WHERE qty < 50 EXCEPT SELECT user_id FROM events WHERE qty = 77);

-- name: date_shifts
SELECT max(ts + INTERVAL 1 MONTH), max(ts::DATE), max(day + 3) FROM events;

-- name: time_bucket
SELECT max(time_bucket(INTERVAL 15 MINUTES, ts)) FROM events;
