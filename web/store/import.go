package store

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/web/internal/jsonsize"
)

// Limits on an archive. A learner's is held to the Quota instead.
const (
	MaxArchiveBytes     int64 = 64 << 30 // of the Owner's, packed or unpacked
	MaxArchiveTextBytes       = 512 << 20
	maxArchivedJSON           = 64 << 20 // the largest notebook or item, if JSON escapes all of it
	maxDirectoryBytes         = 8 << 20  // a zip's list of entries, which takes several times its size in memory
)

// Imported says what an import did.
type Imported struct {
	Notebooks int `json:"notebooks"` // added
	Items     int `json:"items"`     // added or replaced
	Differing int `json:"differing"` // drafts that were left as they are, although the archive has other text
}

// Import adds an archive's work to a learner's, all of it or none. What is already there is not added again.
// A notebook that differs from the one of its id is added beside it; a draft that differs is replaced only on request.
func (s *Store) Import(ctx context.Context, learner Learner, from io.Reader, replaceDrafts bool) (done Imported, err error) {
	limit, textLimit := MaxArchiveBytes, int64(MaxArchiveTextBytes)
	if learner != Owner {
		textLimit = 2 * s.Quota.Text // an item's JSON is quoted once more
		limit = s.Quota.Files + textLimit
	}
	intake, err := s.openIntake(ctx, learner)
	if err != nil {
		return done, err
	}
	defer intake.close()
	packed, err := s.receive(intake.counting(from), limit)
	if err != nil {
		return done, err
	}
	defer os.Remove(packed.Path)
	file, err := os.Open(packed.Path)
	if err != nil {
		return done, err
	}
	defer file.Close()
	archive, err := openZip(file, packed.Size)
	if err != nil {
		return done, err
	}
	entries, err := sortEntries(archive.File, limit, textLimit)
	if err != nil {
		return done, err
	}
	var files []Upload
	for _, entry := range entries.uploads {
		file, err := s.unpack(entry, intake)
		if err != nil {
			return done, err
		}
		defer os.Remove(file.Path)
		files = append(files, file)
	}
	err = s.write(ctx, learner, func(c change) error {
		if err := c.addUploadRows(files...); err != nil {
			return err
		}
		for _, entry := range entries.notebooks {
			if err := c.importNotebook(entry, &done); err != nil {
				return err
			}
		}
		if err := c.importItems(entries.items, replaceDrafts, &done); err != nil {
			return err
		}
		return s.settle(files...)
	})
	return done, err
}

func openZip(file io.ReaderAt, size int64) (*zip.Reader, error) {
	source := &rationed{file, maxDirectoryBytes}
	archive, err := zip.NewReader(source, size)
	if source.left < 0 {
		return nil, tooManyEntries()
	} else if err != nil {
		return nil, invalidf("This is not an archive of Window Notebook: it is not a zip file, or was cut short.")
	}
	source.left = math.MaxInt64
	return archive, nil
}

func tooManyEntries() error {
	return tooLargef("An archive may hold %d notebooks and %d files.", maxNotebooks, maxUploads)
}

// rationed reads only so many bytes.
type rationed struct {
	io.ReaderAt
	left int64
}

// ReadAt implements io.ReaderAt.
func (r *rationed) ReadAt(into []byte, offset int64) (int, error) {
	if r.left -= int64(len(into)); r.left < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return r.ReaderAt.ReadAt(into, offset)
}

type archiveEntries struct {
	manifest, items    *zip.File
	notebooks, uploads []*zip.File
}

// sortEntries checks the version and the sizes before anything is unpacked. archive/zip holds each entry to its stated size.
func sortEntries(files []*zip.File, limit, textLimit int64) (entries archiveEntries, err error) {
	var text, total float64 // which no stated size can overflow
	for _, file := range files {
		size := float64(file.UncompressedSize64)
		total += size
		switch folder, name := path.Split(file.Name); {
		case file.Name == manifestEntry:
			entries.manifest = file
		case file.Name == itemsEntry:
			entries.items, text = file, text+size
		case folder == notebooksFolder && strings.HasSuffix(name, ".json"):
			entries.notebooks, text = append(entries.notebooks, file), text+size
		case folder == uploadsFolder && isDigest(name):
			entries.uploads = append(entries.uploads, file)
		}
	}
	var found manifest
	switch {
	case entries.manifest == nil || readEntry(entries.manifest, &found) != nil || found.Format != archiveFormat || found.Version < 1:
		err = invalidf("This is not an archive of Window Notebook: it has no sound %s.", manifestEntry)
	case found.Version > archiveVersion:
		err = invalidf("This archive comes from a newer release of Window Notebook (archive version %d; this one reads up to %d).", found.Version, archiveVersion)
	case entries.items == nil:
		err = invalidf("The archive is damaged: it has no %s.", itemsEntry)
	case text > float64(textLimit) || total > float64(limit):
		err = tooLargef("An archive may unpack to %s, of which %s may be notebooks and drafts.", sizeText(limit), sizeText(textLimit))
	case len(entries.notebooks) > maxNotebooks || len(entries.uploads) > maxUploads:
		err = tooManyEntries()
	}
	return entries, err
}

func damaged(entry *zip.File, cause any) error {
	return invalidf("The archive is damaged, and nothing was imported: %.80q: %v.", entry.Name, cause)
}

func readEntry(entry *zip.File, into any) error {
	if entry.UncompressedSize64 > maxArchivedJSON {
		return damaged(entry, "it is larger than any notebook")
	}
	content, err := entry.Open()
	if err != nil {
		return damaged(entry, err)
	}
	defer content.Close()
	text, err := io.ReadAll(jsonsize.Limit(content))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return damaged(entry, err)
	}
	return nil
}

func (s *Store) unpack(entry *zip.File, intake *intake) (Upload, error) {
	content, err := entry.Open()
	if err != nil {
		return Upload{}, damaged(entry, err)
	}
	defer content.Close()
	file, err := s.receive(intake.counting(entryReader{entry, content}), MaxUploadBytes)
	if err == nil && uploadsFolder+file.Digest != entry.Name {
		_ = os.Remove(file.Path)
		return Upload{}, damaged(entry, "its bytes do not match its name")
	}
	return file, err
}

// entryReader tells the archive's faults from the disk's.
type entryReader struct {
	entry   *zip.File
	content io.Reader
}

// Read implements io.Reader.
func (r entryReader) Read(into []byte) (int, error) {
	n, err := r.content.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(r.entry, err)
	}
	return n, err
}

var notebookID = regexp.MustCompile(`^[a-z0-9]{16}$`)

func (c change) importNotebook(entry *zip.File, done *Imported) error {
	var archived archivedNotebook
	if err := readEntry(entry, &archived); err != nil {
		return err
	}
	n := Notebook{ID: archived.ID, Revision: 1, Created: archived.Created, Updated: archived.Updated}
	if err := json.Unmarshal(archived.Document, &n.Document); err != nil {
		return damaged(entry, err)
	}
	text, err := encode(n.Document)
	if err != nil {
		return damaged(entry, n.Document.Validate())
	}
	var taken, present bool
	err = c.QueryRow(`SELECT count(*) FROM notebooks WHERE learner = ? AND id = ?`, c.learner, n.ID).Scan(&taken)
	if err == nil && taken { // an earlier import may have put it beside that one
		err = c.QueryRow(`SELECT EXISTS (SELECT 1 FROM notebooks WHERE learner = ? AND created = ? AND document = ?)`,
			c.learner, n.Created.UnixMilli(), text).Scan(&present)
	}
	if err != nil || present {
		return err
	}
	if taken || !notebookID.MatchString(n.ID) {
		n.ID = newID()
	} else {
		// A tab may still hold a deleted notebook of this id, and its revision must not pass for the new one's.
		n.Revision = c.now
	}
	done.Notebooks++
	return c.insert(n)
}

func (c change) importItems(entry *zip.File, replaceDrafts bool, done *Imported) error {
	content, err := entry.Open()
	if err != nil {
		return damaged(entry, err)
	}
	defer content.Close()
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, maxArchivedJSON)
	for count := 1; lines.Scan(); count++ {
		if count > MaxItems {
			return tooLargef("An archive may hold %d drafts and marks of progress.", MaxItems)
		}
		var archived archivedItem
		if err := json.Unmarshal(lines.Bytes(), &archived); err != nil {
			return damaged(entry, err)
		}
		if err := c.importItem(archived, replaceDrafts, done); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return damaged(entry, err)
	}
	return c.checkItemCount()
}

func (c change) importItem(archived archivedItem, replaceDrafts bool, done *Imported) error {
	stored, err := c.item(archived.Key)
	switch {
	case err != nil || sameValue(stored.Value, &archived.Value):
		return err
	case stored.Value == nil || isDraft(archived.Key) && replaceDrafts:
		done.Items++
		return c.putItem(Item{archived.Key, &archived.Value, stored.Revision + 1, archived.Updated})
	case isDraft(archived.Key):
		done.Differing++
	}
	return nil
}
