CREATE TABLE sales (id INTEGER, shop VARCHAR, day DATE, paid TIMESTAMP, units INTEGER, price DECIMAL(8,2), score DOUBLE, promo BOOLEAN);
INSERT INTO sales VALUES
  (1, 'north', '2024-01-31', '2024-01-31 10:00:00', 3, 2.50, 1.005, true),
  (2, 'north', '2024-02-01', '2024-01-31 10:30:00.5', NULL, 10.25, 2.5, false),
  (3, 'north', '2024-02-29', '2024-01-31 11:00:00', 0, 7.01, NULL, NULL),
  (4, 'south', '2024-03-31', '2024-03-31 23:59:59', -4, NULL, 3.5, true),
  (5, 'south', '2024-03-31', '2024-04-01 00:00:01', 3, 0.99, -0.5, false),
  (6, NULL, NULL, NULL, 8, 3.50, 0, true),
  (7, 'south', '2024-04-07', '2024-04-07 08:00:00', 5, 4.00, 7.25, false);
CREATE TABLE shops (city VARCHAR, shop VARCHAR, staff INTEGER);
INSERT INTO shops VALUES ('Oslo', 'north', 4), ('Rome', 'south', 2), ('Lima', 'west', 9);
