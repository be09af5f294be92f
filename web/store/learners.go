package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Learner says whose work is meant. It is no secret: the key that it comes from is.
type Learner string

// Owner is the one learner of a server that is not shared.
const Owner Learner = "owner"

// NewKey makes the secret by which a learner is known. It is never stored.
func NewKey() string { return rand.Text() }

// LearnerOf finds the learner of a key. It reports false for text that NewKey cannot have made.
func LearnerOf(key string) (Learner, bool) {
	if len(key) < 26 || len(key) > 64 || strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") != "" {
		return "", false
	}
	sum := sha256.Sum256([]byte(key))
	return Learner(hex.EncodeToString(sum[:16])), true
}

// Holdings counts what a learner has stored.
type Holdings struct {
	Notebooks, Drafts, Passed, Uploads int
	Unused                             int // uploads that no notebook names
	UploadBytes                        int64
}

// Holdings is ErrNotFound for a learner who has never saved anything.
func (s *Store) Holdings(ctx context.Context, learner Learner) (h Holdings, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT
			(SELECT count(*) FROM notebooks WHERE learner = ?1),
			(SELECT count(value) FROM items WHERE learner = ?1 AND key GLOB 'draft:*'),
			(SELECT count(value) FROM items WHERE learner = ?1 AND key GLOB 'passed:*'),
			(SELECT count(*) FROM uploads WHERE learner = ?1),
			(SELECT count(*) FROM uploads WHERE learner = ?1 AND `+unused+`),
			(SELECT coalesce(sum(size), 0) FROM uploads WHERE learner = ?1)
		FROM learners WHERE id = ?1`, learner).Scan(&h.Notebooks, &h.Drafts, &h.Passed, &h.Uploads, &h.Unused, &h.UploadBytes)
	return h, explain(err)
}
