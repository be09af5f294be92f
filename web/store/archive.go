package store

import (
	"archive/zip"
	"compress/flate"
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"os"
	"time"
)

// The archive is a zip file that docs/storage.md describes. It does not follow the schema:
// a change to it takes a new version, and Import goes on reading every older one.
const (
	archiveFormat  = "window-notebook-archive"
	archiveVersion = 1

	manifestEntry   = "archive.json"
	itemsEntry      = "items.jsonl"
	notebooksFolder = "notebooks/"
	uploadsFolder   = "uploads/"
)

type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type archivedItem struct {
	Key     string    `json:"key"`
	Value   string    `json:"value"`
	Updated time.Time `json:"updated"`
}

type archivedNotebook struct {
	ID       string          `json:"id"`
	Created  time.Time       `json:"created"`
	Updated  time.Time       `json:"updated"`
	Document json.RawMessage `json:"document"`
}

// snapshot is a learner's work at one moment.
type snapshot struct {
	items     []archivedItem
	notebooks []archivedNotebook
	digests   []string
}

func (s *Store) snapshot(ctx context.Context, learner Learner) (all snapshot, err error) {
	item := func(i *archivedItem) []any { return []any{&i.Key, &i.Value, instant{&i.Updated}} }
	notebook := func(n *archivedNotebook) []any {
		return []any{&n.ID, instant{&n.Created}, instant{&n.Updated}, (*[]byte)(&n.Document)}
	}
	err = transact(ctx, s.reader, func(tx *sql.Tx) error {
		all.items, err = collect(ctx, tx, item, `SELECT key, value, updated FROM items WHERE learner = ? AND value NOT NULL ORDER BY key`, learner)
		if err != nil {
			return err
		}
		all.notebooks, err = collect(ctx, tx, notebook, `SELECT id, created, updated, document FROM notebooks WHERE learner = ? ORDER BY id`, learner)
		if err != nil {
			return err
		}
		all.digests, err = collect(ctx, tx, itself[string], `SELECT DISTINCT digest FROM uses WHERE learner = ? AND NOT shared ORDER BY digest`, learner)
		return err
	})
	return all, err
}

// Export writes a learner's drafts, progress and notebooks, with their files, as one archive.
// Share links and the learner's key stay out of it.
func (s *Store) Export(ctx context.Context, learner Learner, to io.Writer) error {
	all, err := s.snapshot(ctx, learner)
	if err != nil {
		return err
	}
	archive := archiveWriter{zip.NewWriter(to), s.now()}
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	if err := addJSON(archive, manifestEntry, manifest{archiveFormat, archiveVersion}); err != nil {
		return err
	}
	if err := addJSON(archive, itemsEntry, all.items...); err != nil {
		return err
	}
	for _, n := range all.notebooks {
		if err := addJSON(archive, notebooksFolder+n.ID+".json", n); err != nil {
			return err
		}
	}
	for _, digest := range all.digests {
		if err := archive.addFile(uploadsFolder+digest, s.pathOf(digest)); err != nil {
			return err
		}
	}
	return archive.Close()
}

type archiveWriter struct {
	*zip.Writer
	made time.Time
}

func (a archiveWriter) add(name string) (io.Writer, error) {
	return a.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.made})
}

// addJSON writes one value to a line.
func addJSON[T any](archive archiveWriter, name string, values ...T) error {
	entry, err := archive.add(name)
	for i := 0; err == nil && i < len(values); i++ {
		err = json.NewEncoder(entry).Encode(values[i])
	}
	return err
}

func (a archiveWriter) addFile(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := a.add(name)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
