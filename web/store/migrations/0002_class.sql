-- What the server itself must remember, such as the class's code.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

-- The size of a learner's items, notebooks and shared copies. Each row counts 100 bytes more than its text.
CREATE VIEW text_sizes AS SELECT id AS learner,
    (SELECT coalesce(sum(100 + octet_length(key) + coalesce(octet_length(value), 0)), 0) FROM items WHERE learner = learners.id) +
    (SELECT coalesce(sum(100 + octet_length(document)), 0) FROM notebooks WHERE learner = learners.id) +
    (SELECT coalesce(sum(100 + octet_length(document)), 0) FROM shares WHERE learner = learners.id) AS bytes
FROM learners;

-- That size after the learner's last change. The owner, who has no quota, is not measured.
ALTER TABLE learners ADD COLUMN text_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE learners SET text_bytes = (SELECT bytes FROM text_sizes WHERE learner = id) WHERE id <> 'owner';
