package store

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/windownotebook/window-notebook/lessons"
)

// Shared is what a share link shows: a copy of a notebook, which later edits do not reach.
type Shared struct {
	Document lessons.Notebook
}

// Share publishes a copy of a notebook as it is now. Sharing it again renews the copy under the same token.
func (s *Store) Share(ctx context.Context, learner Learner, id string) (token string, err error) {
	err = s.write(ctx, learner, func(c change) error {
		n, err := c.notebook(id)
		if err != nil {
			return err
		}
		token = cmp.Or(n.ShareToken, rand.Text())
		err = c.exec(`REPLACE INTO shares SELECT ?, learner, id, revision, ?, document FROM notebooks WHERE learner = ? AND id = ?`, token, c.now, learner, id)
		if err != nil {
			return err
		}
		return c.use(id, true, n.Document.Tables)
	})
	return token, err
}

// Revoke ends a notebook's share, if it has one. Its token never works again.
func (s *Store) Revoke(ctx context.Context, learner Learner, id string) error {
	return s.write(ctx, learner, func(c change) error {
		if _, err := c.notebook(id); err != nil {
			return err
		}
		if err := c.exec(`DELETE FROM shares WHERE learner = ? AND notebook = ?`, learner, id); err != nil {
			return err
		}
		return c.use(id, true, nil)
	})
}

// Shared reads a shared copy. The token is all the right that it takes.
func (s *Store) Shared(ctx context.Context, token string) (shared Shared, err error) {
	row := s.reader.QueryRowContext(ctx, `SELECT document FROM shares WHERE token = ?`, token)
	err = row.Scan(document{&shared.Document})
	return shared, explain(err)
}

const sharedUploads = `FROM shares s
	JOIN uses ON uses.learner = s.learner AND uses.notebook = s.notebook AND uses.shared
	JOIN uploads u ON u.learner = s.learner AND u.digest = uses.digest
	WHERE s.token = ?`

// SharedUpload finds a file that a shared copy names.
func (s *Store) SharedUpload(ctx context.Context, token, digest string) (Upload, error) {
	return s.findUpload(ctx, `SELECT u.size `+sharedUploads+` AND u.digest = ?`, token, digest)
}

// Fork gives a learner a notebook of their own from a shared copy, with its files.
func (s *Store) Fork(ctx context.Context, learner Learner, token string) (n Notebook, err error) {
	err = s.write(ctx, learner, func(c change) error {
		var doc lessons.Notebook
		if err := c.QueryRow(`SELECT document FROM shares WHERE token = ?`, token).Scan(document{&doc}); err != nil {
			return err
		}
		err := c.exec(`INSERT INTO uploads SELECT ?, u.digest, u.size, ? `+sharedUploads+` ON CONFLICT DO NOTHING`, learner, c.now, token)
		if err != nil {
			return err
		}
		if n, err = c.create(doc); err != nil {
			return err
		}
		return c.checkFiles()
	})
	return n, err
}
