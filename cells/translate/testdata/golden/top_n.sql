SELECT genre, title, sold, rank() OVER (PARTITION BY genre ORDER BY sold DESC) AS place
FROM books
QUALIFY place <= 2
ORDER BY genre, place
