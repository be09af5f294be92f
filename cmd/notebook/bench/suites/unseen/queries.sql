-- Do not tune on these: they show what the other suites' figures are worth. Each has one right answer.

-- name: clustered_running
SELECT sum(s), max(n) FROM (
  SELECT sum(km) OVER w AS s, count(tip) OVER w AS n FROM events WINDOW w AS (PARTITION BY vehicle ORDER BY trip));

-- name: skewed_wide_key
SELECT sum(epoch(gap)) FROM (SELECT started - lag(started) OVER (PARTITION BY rider ORDER BY started, trip) AS gap FROM events);

-- name: text_key_default
SELECT sum(b) FROM (SELECT lead(seats, 2, 0) OVER (PARTITION BY email ORDER BY trip DESC) AS b FROM events);

-- name: unique_text_tiles
SELECT sum(t * zone) FROM (SELECT zone, ntile(10) OVER (PARTITION BY paid_by ORDER BY ticket, trip) AS t FROM events);

-- name: float_percentiles
SELECT sum(p * seats) FROM (SELECT seats, percent_rank() OVER (PARTITION BY zone, refunded ORDER BY km DESC) AS p FROM events);

-- name: last_hour
SELECT sum(c), sum(m) FROM (
  SELECT count(*) FILTER (WHERE refunded) OVER w AS c, max(tip) OVER w AS m FROM events
  WINDOW w AS (PARTITION BY zone ORDER BY started RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND INTERVAL 1 HOUR FOLLOWING));

-- name: last_year
SELECT sum(a) FROM (
  SELECT avg(tip) OVER (PARTITION BY paid_by ORDER BY started RANGE INTERVAL 12 MONTHS PRECEDING) AS a FROM events);

-- name: seats_back
SELECT sum(s) FROM (SELECT sum(km) OVER (ORDER BY trip ROWS BETWEEN seats PRECEDING AND seats FOLLOWING) AS s FROM events);

-- name: next_tip
SELECT sum(f), sum(n) FROM (
  SELECT first_value(tip IGNORE NULLS) OVER (w ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS f, nth_value(km, 3) OVER w AS n
  FROM events WINDOW w AS (PARTITION BY vehicle ORDER BY started, trip));

-- name: top_5_with_ties
SELECT count(*), sum(km) FROM (SELECT km, dense_rank() OVER (PARTITION BY zone ORDER BY tip DESC NULLS LAST) AS r FROM events) WHERE r <= 5;

-- name: z_scores
SELECT count(*) FROM (SELECT (km - avg(km) OVER w) / stddev(km) OVER w AS z FROM events WINDOW w AS (PARTITION BY zone)) WHERE z > 2;

-- name: rolling_quantile
SELECT sum(q) FROM (SELECT quantile_cont(km, 0.9) OVER (PARTITION BY vehicle ORDER BY started, trip ROWS 19 PRECEDING) AS q FROM events);

-- name: correlation
SELECT count(*) FROM (SELECT corr(km, seats) OVER (PARTITION BY zone ORDER BY trip ROWS 99 PRECEDING) AS c FROM events) WHERE c > 0.2000001;

-- name: streaks
SELECT max(n), count(*) FROM (
  SELECT count(*) AS n FROM (
    SELECT vehicle, seats, row_number() OVER (PARTITION BY vehicle ORDER BY trip) - row_number() OVER (PARTITION BY vehicle, seats ORDER BY trip) AS run
    FROM events)
  GROUP BY vehicle, seats, run);

-- name: one_row_partitions
SELECT sum(r), sum(s) FROM (SELECT rank() OVER w AS r, sum(seats) OVER w AS s FROM events WINDOW w AS (PARTITION BY trip ORDER BY km));

-- name: whole_result
SELECT *, row_number() OVER w AS n, sum(tip) OVER w AS tips FROM events WINDOW w AS (PARTITION BY zone ORDER BY started, trip);
