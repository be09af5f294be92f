-- A table that the engine was not tuned on: trips, with skewed and clustered keys. Replace $ROWS with the row count.
CREATE TABLE events AS
SELECT i::BIGINT AS trip,
       (i // 250)::INTEGER AS vehicle,
       (hash(floor(pow((hash(i, 31) % 1000003) / 1000003.0, 4) * 200000)::BIGINT, 32) >> 1)::BIGINT AS rider,
       md5((hash(i, 33) % 150000)::VARCHAR)[:12] || '@example.org' AS email,
       'T-' || upper(md5((i * 7)::VARCHAR)[:10]) AS ticket,
       ['cash', 'card', 'card', 'card', 'wallet', NULL][1 + (hash(i, 34) % 6)::INTEGER] AS paid_by,
       (hash(i, 35) % 265)::INTEGER AS zone,
       TIMESTAMP '2024-01-01' + to_milliseconds((hash(i, 36) % 63072000000)::BIGINT) AS started,
       exp((hash(i, 37) % 1000000007) / 250000000.0) AS km,
       CASE WHEN hash(i, 38) % 10 < 4 THEN ((hash(i, 39) % 2000) / 100.0)::DECIMAL(6, 2) END AS tip,
       (1 + hash(i, 40) % 6)::TINYINT AS seats,
       hash(i, 41) % 17 = 0 AS refunded
FROM range($ROWS) AS t(i);
