-- Each query has one right answer. Those named whole_ return every row.

-- name: keys_of_64_bits
SELECT sum(n * reach), sum(s) FROM (
  SELECT reach, row_number() OVER w AS n, sum(reach) OVER w AS s FROM events WINDOW w AS (PARTITION BY device ORDER BY token));

-- name: float_key
SELECT sum(c), sum(t) FROM (
  SELECT cume_dist() OVER w AS c, ntile(100) OVER w AS t FROM events WINDOW w AS (PARTITION BY shop ORDER BY reading));

-- name: float_range
SELECT sum(c) FROM (SELECT count(*) OVER (ORDER BY reading RANGE BETWEEN 0.5 PRECEDING AND 0.5 FOLLOWING) AS c FROM events);

-- name: unique_text
SELECT sum(r * reach) FROM (SELECT reach, rank() OVER (PARTITION BY shop ORDER BY digest) AS r FROM events);

-- name: long_shared_prefix
SELECT sum(b * reach) FROM (SELECT reach, lag(reach) OVER (ORDER BY url) AS b FROM events);

-- name: text_partitions
SELECT sum(c) FROM (SELECT count(*) OVER (PARTITION BY digest) AS c FROM events);

-- name: hot_partition
SELECT sum(a) FROM (SELECT avg(reading) OVER (PARTITION BY tenant ORDER BY token ROWS 49 PRECEDING) AS a FROM events);

-- name: tiny_partitions
SELECT sum(n), sum(s), count(l) FROM (
  SELECT row_number() OVER w AS n, sum(balance) OVER w AS s, lead(booked) OVER w AS l FROM events WINDOW w AS (PARTITION BY visit ORDER BY seq));

-- name: presorted
SELECT sum(s), max(gap) FROM (
  SELECT sum(reach) OVER w AS s, logged - lag(logged) OVER w AS gap FROM events WINDOW w AS (ORDER BY logged));

-- name: presorted_backwards
SELECT sum(m) FROM (SELECT max(reading) OVER (ORDER BY seq DESC ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING) AS m FROM events);

-- name: many_nulls
SELECT sum(r), sum(b), sum(a) FROM (
  SELECT rank() OVER w AS r, lag(sparse IGNORE NULLS) OVER w AS b, avg(sparse) OVER w AS a
  FROM events WINDOW w AS (PARTITION BY shop ORDER BY sparse DESC NULLS FIRST, seq));

-- name: per_row_bounds
SELECT sum(s), sum(m) FROM (
  SELECT sum(reading) OVER w AS s, min(balance) OVER w AS m
  FROM events WINDOW w AS (PARTITION BY shop ORDER BY seq ROWS BETWEEN reach PRECEDING AND CURRENT ROW));

-- name: month_bounds
SELECT sum(s) FROM (
  SELECT sum(balance) OVER (PARTITION BY shop ORDER BY booked RANGE BETWEEN INTERVAL 3 MONTHS PRECEDING AND CURRENT ROW) AS s FROM events);

-- name: latest_of_each
SELECT count(*), sum(reach) FROM (SELECT reach FROM events QUALIFY row_number() OVER (PARTITION BY device ORDER BY logged DESC) = 1);

-- name: above_average
SELECT count(*) FROM (SELECT reading, avg(reading) OVER (PARTITION BY shop, booked) AS mean FROM events) WHERE reading > mean;

-- name: whole_narrow
SELECT shop, seq, sum(balance) OVER (PARTITION BY shop ORDER BY seq) AS s FROM events ORDER BY shop, seq;

-- name: whole_wide
SELECT *, dense_rank() OVER (PARTITION BY tenant ORDER BY booked) AS d FROM events ORDER BY tenant, booked;
