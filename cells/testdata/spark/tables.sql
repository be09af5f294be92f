CREATE OR REPLACE TEMP VIEW t AS SELECT * FROM VALUES
  (1, 'a', 10, 7L, 1.005D, 2.50, 'Hello wORLD', DATE '2024-01-31', TIMESTAMP '2024-01-31 10:00:00', array(3, 1, 2)),
  (2, 'a', -25, 3000000000L, -2.5D, -1.25, ' a,b,,c ', DATE '2024-02-29', TIMESTAMP '2024-02-29 23:59:59.5', array(1, NULL, 1)),
  (3, 'b', 0, -4L, 0.1D, 0.05, '', DATE '2023-12-03', TIMESTAMP '1969-12-31 00:30:00.25', array()),
  (4, 'b', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (5, 'a', 10, 7L, 12345.678D, 99.99, 'żółw 42', DATE '2021-01-01', TIMESTAMP '2025-03-15 12:05:09', array(5))
  AS t(id, g, i, l, x, m, s, d, ts, a);
CREATE OR REPLACE TEMP VIEW n AS SELECT * FROM VALUES
  (1, 2L, 1.5D, 1.25, 'a', DATE '2024-01-31', TIMESTAMP '2024-01-31 10:00:00', array(1, 2)) AS n(i, l, x, m, s, d, ts, a);
CREATE OR REPLACE TEMP VIEW r AS
  SELECT id, id % 3 AS g, id * 7919 % 101 / 10 + 0.1 AS x, id * 104729 % 37 / 7 AS y, int(id * id * 31 % 23) AS k FROM range(1, 15);
