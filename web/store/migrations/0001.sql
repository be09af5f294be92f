-- A released migration is never edited: a change is a new file with the next number.
-- Times are milliseconds since 1970, UTC.

-- A learner has a row from their first save on. The id is 'owner', or a hash of the key in their cookie.
CREATE TABLE learners (
    id      TEXT PRIMARY KEY,
    created INTEGER NOT NULL
) STRICT;

-- Drafts and progress. A cleared item keeps its row, with a NULL value, so that its revision never repeats.
CREATE TABLE items (
    learner  TEXT NOT NULL REFERENCES learners,
    key      TEXT NOT NULL,
    value    TEXT,
    revision INTEGER NOT NULL,
    updated  INTEGER NOT NULL,
    PRIMARY KEY (learner, key)
) STRICT;

-- The bytes are in the file uploads/DIGEST, which learners who sent the same bytes have in common.
CREATE TABLE uploads (
    learner   TEXT NOT NULL REFERENCES learners,
    digest    TEXT NOT NULL,
    size      INTEGER NOT NULL,
    last_used INTEGER NOT NULL,
    PRIMARY KEY (learner, digest)
) STRICT;
CREATE INDEX uploads_by_digest ON uploads (digest);

-- The document is a lessons.Notebook as JSON.
CREATE TABLE notebooks (
    learner  TEXT NOT NULL REFERENCES learners,
    id       TEXT NOT NULL,
    revision INTEGER NOT NULL,
    created  INTEGER NOT NULL,
    updated  INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (learner, id)
) STRICT;

-- The document is the notebook as it was when it was last shared.
CREATE TABLE shares (
    token    TEXT PRIMARY KEY,
    learner  TEXT NOT NULL,
    notebook TEXT NOT NULL,
    revision INTEGER NOT NULL,
    updated  INTEGER NOT NULL,
    document TEXT NOT NULL,
    UNIQUE (learner, notebook),
    FOREIGN KEY (learner, notebook) REFERENCES notebooks ON DELETE CASCADE
) STRICT;

-- The uploads that a notebook needs (shared = 0) and that its shared copy needs (shared = 1).
CREATE TABLE uses (
    learner  TEXT NOT NULL,
    notebook TEXT NOT NULL,
    shared   INTEGER NOT NULL,
    digest   TEXT NOT NULL,
    PRIMARY KEY (learner, notebook, shared, digest),
    FOREIGN KEY (learner, notebook) REFERENCES notebooks ON DELETE CASCADE,
    FOREIGN KEY (learner, digest) REFERENCES uploads
) STRICT;
CREATE INDEX uses_by_upload ON uses (learner, digest);
