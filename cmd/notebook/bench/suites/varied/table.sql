-- Data of the shapes that real tables have and the events table lacks. Replace $ROWS with the row count.
CREATE TABLE events AS
SELECT i::BIGINT AS seq,
       (hash(i % greatest($ROWS // 40, 1), 11)::HUGEINT - 9223372036854775808)::BIGINT AS device,
       (hash(i, 12)::HUGEINT - 9223372036854775808)::BIGINT AS token,
       (hash(i, 13) / 18446744073709551616.0 - 0.5)::DOUBLE * 1000 AS reading,
       md5(i::VARCHAR) AS digest,
       'https://example.org/items/' || (hash(i, 14) % 100000000) || '/' || i AS url,
       CASE WHEN hash(i, 15) % 10 > 0 THEN 0 ELSE hash(i, 16) % 5000 END::INTEGER AS tenant,
       (hash(i, 17) % $ROWS)::INTEGER AS visit,
       (hash(i, 18) % 300)::SMALLINT AS shop,
       TIMESTAMP '2020-01-01' + to_microseconds((i * 97000003 + hash(i, 19) % 1000000)::BIGINT) AS logged,
       DATE '2015-01-01' + (hash(i, 20) % 3650)::INTEGER AS booked,
       CASE WHEN hash(i, 21) % 10 < 3 THEN hash(i, 22) % 100000 END::INTEGER AS sparse,
       (hash(i, 23) % 200)::INTEGER AS reach,
       ((hash(i, 24) % 1000000000000) / 10000.0)::DECIMAL(18, 4) AS balance
FROM range($ROWS) AS t(i);
