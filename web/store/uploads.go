package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Limits on uploads.
const (
	MaxUploadBytes int64 = 4 << 30
	maxUploads           = 10_000

	// unusedGrace is how long an upload outlasts its last use, for a preview, an undo or a save that is still to come.
	unusedGrace = 7 * 24 * time.Hour
	// incomingGrace is how long a half-received file may lie still. Another process may be writing it.
	incomingGrace  = time.Hour
	incomingSuffix = ".receiving"
)

// Upload is a stored file. It never changes.
type Upload struct {
	Digest string // SHA-256, in hex
	Size   int64
	Path   string // absolute, and with no extension
}

// AddUpload stores a file whole or not at all. It is kept for as long as a notebook names it.
func (s *Store) AddUpload(ctx context.Context, learner Learner, content io.Reader) (Upload, error) {
	intake, err := s.openIntake(ctx, learner)
	if err != nil {
		return Upload{}, err
	}
	defer intake.close()
	limit := MaxUploadBytes
	if learner != Owner {
		limit = min(limit, s.Quota.Files)
	}
	received, err := s.receive(intake.counting(content), limit)
	if err != nil {
		return Upload{}, err
	}
	defer os.Remove(received.Path)
	err = s.write(ctx, learner, func(c change) error {
		if err := c.addUploadRows(received); err != nil {
			return err
		}
		return s.settle(received)
	})
	if err != nil {
		return Upload{}, err
	}
	return Upload{received.Digest, received.Size, s.pathOf(received.Digest)}, nil
}

// Upload finds one of a learner's files.
func (s *Store) Upload(ctx context.Context, learner Learner, digest string) (Upload, error) {
	return s.findUpload(ctx, `SELECT size FROM uploads WHERE learner = ? AND digest = ?`, string(learner), digest)
}

func (s *Store) findUpload(ctx context.Context, query, holder, digest string) (Upload, error) {
	var size int64
	if err := s.reader.QueryRowContext(ctx, query, holder, digest).Scan(&size); err != nil {
		return Upload{}, explain(err)
	}
	return Upload{digest, size, s.pathOf(digest)}, nil
}

func (s *Store) pathOf(digest string) string { return filepath.Join(s.dir, uploadsDir, digest) }

// receive puts a file on the disk under a passing name, which the caller removes.
func (s *Store) receive(content io.Reader, limit int64) (Upload, error) {
	file, err := os.CreateTemp(filepath.Join(s.dir, incomingDir), "*"+incomingSuffix)
	if err != nil {
		return Upload{}, explain(err)
	}
	hash := sha256.New()
	size, err := io.CopyBuffer(io.MultiWriter(file, hash), io.LimitReader(content, limit+1), make([]byte, 256<<10))
	if size > limit {
		err = tooLargef("A file may hold %s on this server.", sizeText(limit))
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return Upload{}, explain(err)
	}
	return Upload{hex.EncodeToString(hash.Sum(nil)), size, file.Name()}, nil
}

func (c change) addUploadRows(files ...Upload) error {
	for _, file := range files {
		err := c.exec(`INSERT INTO uploads VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET last_used = excluded.last_used`,
			c.learner, file.Digest, file.Size, c.now)
		if err != nil {
			return err
		}
	}
	return c.checkFiles()
}

// settle gives received files their lasting names. It is the last step of the transaction that adds their rows,
// so no row ever lacks its file, and the transaction's lock keeps Sweep from taking a file in between.
func (s *Store) settle(files ...Upload) error {
	for _, file := range files {
		// A file that is there has the same bytes, and a worker may have it open.
		if info, err := os.Stat(s.pathOf(file.Digest)); err == nil && info.Size() == file.Size {
			continue
		}
		if err := os.Rename(file.Path, s.pathOf(file.Digest)); err != nil {
			return err
		}
	}
	return syncDir(filepath.Join(s.dir, uploadsDir))
}

const unused = `NOT EXISTS (SELECT 1 FROM uses WHERE learner = uploads.learner AND digest = uploads.digest)`

// RemoveUnused removes at once the learner's files that no notebook names.
func (s *Store) RemoveUnused(ctx context.Context, learner Learner) error {
	return s.remove(ctx, `DELETE FROM uploads WHERE learner = ? AND `+unused, learner)
}

// Sweep removes the files that have long been unused, and those that a crash left behind.
func (s *Store) Sweep(ctx context.Context) error {
	incoming, err := os.ReadDir(filepath.Join(s.dir, incomingDir))
	for _, entry := range incoming {
		if info, failed := entry.Info(); failed == nil && filepath.Ext(entry.Name()) == incomingSuffix && s.now().Sub(info.ModTime()) > incomingGrace {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, incomingDir, entry.Name())))
		}
	}
	return errors.Join(err, s.remove(ctx, `DELETE FROM uploads WHERE last_used < ? AND `+unused, s.now().Add(-unusedGrace).UnixMilli()))
}

// remove commits the deletion of rows, and only then removes the files that have none.
func (s *Store) remove(ctx context.Context, deletion string, arg any) error {
	if _, err := s.writer.ExecContext(ctx, deletion, arg); err != nil {
		return explain(err)
	}
	return transact(ctx, s.writer, func(tx *sql.Tx) error {
		entries, err := os.ReadDir(filepath.Join(s.dir, uploadsDir))
		for _, entry := range entries {
			var needed bool
			if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM uploads WHERE digest = ?)`, entry.Name()).Scan(&needed); err != nil {
				return err
			}
			if !needed && isDigest(entry.Name()) {
				err = errors.Join(err, os.Remove(s.pathOf(entry.Name())))
			}
		}
		return err
	})
}

// isDigest keeps Sweep off whatever else a folder that the user chose may hold.
func isDigest(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == sha256.Size
}
