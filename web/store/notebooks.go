package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/lessons"
)

// maxNotebooks bounds how many notebooks a learner has.
const maxNotebooks = 5000

// Notebook is a stored notebook.
type Notebook struct {
	ID               string // lower-case letters and digits
	Revision         int64  // from 1
	Created, Updated time.Time
	Document         lessons.Notebook
	ShareToken       string // "" unless it is shared
}

// Summary is a notebook in a list.
type Summary struct {
	ID, Title     string
	Cells, Tables int
	Updated       time.Time
	Shared        bool
}

// document reads a notebook from its column. It is not validated: what was once stored must always open.
type document struct{ *lessons.Notebook }

// Scan implements sql.Scanner.
func (d document) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), d.Notebook)
}

func encode(doc lessons.Notebook) (string, error) {
	if err := doc.Validate(); err != nil {
		return "", invalidf("The notebook cannot be saved: %v.", err)
	}
	text, err := json.Marshal(doc)
	return string(text), err
}

const selectNotebooks = `SELECT n.id, n.revision, n.created, n.updated, n.document, coalesce(s.token, '')
	FROM notebooks n LEFT JOIN shares s ON s.learner = n.learner AND s.notebook = n.id WHERE n.learner = ?`

func notebookFields(n *Notebook) []any {
	return []any{&n.ID, &n.Revision, instant{&n.Created}, instant{&n.Updated}, document{&n.Document}, &n.ShareToken}
}

// Notebooks lists a learner's notebooks, the last changed first.
func (s *Store) Notebooks(ctx context.Context, learner Learner) ([]Summary, error) {
	fields := func(n *Summary) []any {
		return []any{&n.ID, &n.Title, &n.Cells, &n.Tables, instant{&n.Updated}, &n.Shared}
	}
	return collect(ctx, s.reader, fields, `SELECT id, coalesce(document ->> 'title', ''),
			coalesce(json_array_length(document, '$.cells'), 0), coalesce(json_array_length(document, '$.tables'), 0),
			updated, EXISTS (SELECT 1 FROM shares WHERE learner = n.learner AND notebook = n.id)
		FROM notebooks n WHERE learner = ? ORDER BY updated DESC, rowid DESC`, learner)
}

// Notebook reads one notebook.
func (s *Store) Notebook(ctx context.Context, learner Learner, id string) (n Notebook, err error) {
	err = s.reader.QueryRowContext(ctx, selectNotebooks+` AND n.id = ?`, learner, id).Scan(notebookFields(&n)...)
	return n, explain(err)
}

func (c change) notebook(id string) (n Notebook, err error) {
	err = c.QueryRow(selectNotebooks+` AND n.id = ?`, c.learner, id).Scan(notebookFields(&n)...)
	return n, err
}

// CreateNotebook stores a new notebook. Its tables must name the learner's own uploads.
func (s *Store) CreateNotebook(ctx context.Context, learner Learner, doc lessons.Notebook) (n Notebook, err error) {
	err = s.write(ctx, learner, func(c change) error {
		n, err = c.create(doc)
		return err
	})
	return n, err
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func (c change) create(doc lessons.Notebook) (Notebook, error) {
	now := time.UnixMilli(c.now).UTC()
	n := Notebook{ID: newID(), Revision: 1, Created: now, Updated: now, Document: doc}
	return n, c.insert(n)
}

func (c change) insert(n Notebook) error {
	text, err := encode(n.Document)
	if err != nil {
		return err
	}
	var count int
	if err := c.QueryRow(`SELECT count(*) FROM notebooks WHERE learner = ?`, c.learner).Scan(&count); err != nil {
		return err
	}
	if count >= maxNotebooks {
		return tooLargef("A learner may keep %d notebooks. Delete some first.", maxNotebooks)
	}
	err = c.exec(`INSERT INTO notebooks VALUES (?, ?, ?, ?, ?, ?)`, c.learner, n.ID, n.Revision, n.Created.UnixMilli(), n.Updated.UnixMilli(), text)
	if err != nil {
		return err
	}
	return c.use(n.ID, false, n.Document.Tables)
}

// SaveNotebook stores a document that builds on a revision, and returns what is stored, also with ErrConflict.
// A document that is already there is no conflict, so a save can be repeated.
func (s *Store) SaveNotebook(ctx context.Context, learner Learner, id string, revision int64, doc lessons.Notebook) (n Notebook, err error) {
	text, err := encode(doc)
	if err != nil {
		return n, err
	}
	err = s.write(ctx, learner, func(c change) error {
		if n, err = c.notebook(id); err != nil {
			return err
		}
		if stored, _ := json.Marshal(n.Document); string(stored) == text {
			return nil
		}
		if n.Revision != revision {
			return ErrConflict
		}
		n.Revision, n.Updated, n.Document = revision+1, time.UnixMilli(c.now).UTC(), doc
		err := c.exec(`UPDATE notebooks SET revision = ?, updated = ?, document = ? WHERE learner = ? AND id = ?`, n.Revision, c.now, text, learner, id)
		if err != nil {
			return err
		}
		return c.use(id, false, doc.Tables)
	})
	return n, err
}

// DeleteNotebook deletes a notebook and revokes its share.
func (s *Store) DeleteNotebook(ctx context.Context, learner Learner, id string) error {
	return s.write(ctx, learner, func(c change) error {
		if err := c.use(id, false, nil); err != nil {
			return err
		}
		return c.QueryRow(`DELETE FROM notebooks WHERE learner = ? AND id = ? RETURNING id`, learner, id).Scan(&id)
	})
}

// use records which uploads a notebook, or its shared copy, needs from now on.
// It is the one gate that keeps a document from naming another learner's file.
func (c change) use(notebook string, shared bool, tables []lessons.NotebookTable) error {
	const these = `FROM uses WHERE learner = ?1 AND notebook = ?2 AND shared = ?3`
	err := c.exec(`UPDATE uploads SET last_used = ?4 WHERE learner = ?1 AND digest IN (SELECT digest `+these+`)`, c.learner, notebook, shared, c.now)
	if err != nil {
		return err
	}
	if err := c.exec(`DELETE `+these, c.learner, notebook, shared); err != nil {
		return err
	}
	for _, table := range tables {
		var owned bool
		if err := c.QueryRow(`SELECT count(*) FROM uploads WHERE learner = ? AND digest = ?`, c.learner, table.Digest).Scan(&owned); err != nil {
			return err
		}
		if !owned {
			return invalidf("The file of the table %q is not among your uploads. Remove the table, and add its file again.", table.Name)
		}
		if err := c.exec(`INSERT INTO uses VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, c.learner, notebook, shared, table.Digest); err != nil {
			return err
		}
	}
	return nil
}
