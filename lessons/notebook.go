package lessons

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

// The limits of a notebook. docs/export.md states them.
const (
	MaxNotebookCells  = 1000
	MaxNotebookTables = 100
	MaxCellBytes      = 1_000_000
	MaxNotebookBytes  = 8_000_000 // of all cells' text
	MaxNameLength     = 255       // in characters: of a title, a table's name and a file's name
	maxCellIDBytes    = 64
)

// Notebook is a learner's own cells and tables. Its JSON is what is stored.
type Notebook struct {
	Title  string          `json:"title"`
	Cells  []NotebookCell  `json:"cells"`
	Tables []NotebookTable `json:"tables"`
}

// CellKind is what a notebook's cell holds.
type CellKind string

// The kinds of cell.
const (
	SQLCell      CellKind = "sql"
	PySparkCell  CellKind = "pyspark"
	MarkdownCell CellKind = "markdown"
)

// NotebookCell is a piece of code or of prose.
type NotebookCell struct {
	ID      string        `json:"id"` // unique in its notebook: letters, digits, - and _
	Kind    CellKind      `json:"kind"`
	Dialect cells.Dialect `json:"dialect,omitempty"` // of SQL; empty means DuckDB's
	Source  string        `json:"source"`
}

// NotebookTable is a file that every cell of its notebook can query. The file's bytes are kept elsewhere, under Digest.
type NotebookTable struct {
	Name    string       `json:"name"`
	File    string       `json:"file"`   // its name as uploaded, whose extension gives the format; never a path to open
	Digest  string       `json:"digest"` // the SHA-256 of its bytes, in lower-case hex
	Options load.Options `json:"options,omitzero"`
}

// Files holds the bytes of tables by their digests.
type Files map[string][]byte

// Add keeps a file's bytes and gives their digest.
func (f Files) Add(content []byte) string {
	sum := sha256.Sum256(content)
	digest := hex.EncodeToString(sum[:])
	f[digest] = content
	return digest
}

// Locate gives the path at which a worker finds the file with a digest.
type Locate func(digest string) string

// IsCode reports whether the cell can be run.
func (c NotebookCell) IsCode() bool { return c.Kind != MarkdownCell }

// Code is a SQL or PySpark cell as a request carries it.
func (c NotebookCell) Code() cells.Cell {
	if c.Kind == PySparkCell {
		return cells.Cell{Language: cells.PySpark, Source: c.Source}
	}
	return cells.Cell{Language: cells.SQL, Dialect: c.Dialect, Source: c.Source}
}

// Input is the table as a request carries it.
func (t NotebookTable) Input(locate Locate) cells.Table {
	return cells.Table{Name: t.Name, File: t.File, Path: locate(t.Digest), Digest: t.Digest, Options: t.Options}
}

// Inputs gives the notebook's tables as a request carries them.
func (n Notebook) Inputs(locate Locate) []cells.Table {
	var inputs []cells.Table
	for _, table := range n.Tables {
		inputs = append(inputs, table.Input(locate))
	}
	return inputs
}

// Locate finds the files of all the notebook's tables, by asking for the path of each.
func (n Notebook) Locate(pathOf func(NotebookTable) (string, error)) (Locate, error) {
	paths := map[string]string{}
	for _, table := range n.Tables {
		path, err := pathOf(table)
		if err != nil {
			return nil, err
		}
		paths[table.Digest] = path
	}
	return func(digest string) string { return paths[digest] }, nil
}

// Index is the position of the cell with an id, or -1.
func (n Notebook) Index(id string) int {
	return slices.IndexFunc(n.Cells, func(cell NotebookCell) bool { return cell.ID == id })
}

// Request is the run of the code cell at a position: with the notebook's tables, after the code cells above it.
func (n Notebook) Request(index int, locate Locate) cells.Request {
	code := n.Cells[index].Code()
	request := cells.Request{Tables: n.Inputs(locate), Language: code.Language, Dialect: code.Dialect, Source: code.Source}
	for _, above := range n.Cells[:index] {
		if above.IsCode() {
			request.Above = append(request.Above, above.Code())
		}
	}
	return request
}

// Validate reports whether the notebook is well formed and within the limits. It does not look at the code.
// The error is a clause that may be shown to the learner.
func (n Notebook) Validate() error {
	if err := checkName("the title", n.Title); err != nil {
		return err
	}
	if err := n.validateCells(); err != nil {
		return err
	}
	return n.validateTables()
}

func (n Notebook) validateCells() error {
	if len(n.Cells) > MaxNotebookCells {
		return fmt.Errorf("a notebook holds at most %d cells", MaxNotebookCells)
	}
	ids, bytes := map[string]bool{}, 0
	for i, cell := range n.Cells {
		if err := cell.validate(); err != nil {
			return fmt.Errorf("cell %d %w", i+1, err)
		}
		if ids[cell.ID] {
			return fmt.Errorf("two cells have the id %s", cell.ID)
		}
		ids[cell.ID], bytes = true, bytes+len(cell.Source)
	}
	if bytes > MaxNotebookBytes {
		return fmt.Errorf("the cells hold more than the limit of %d MB of text", MaxNotebookBytes/1_000_000)
	}
	return nil
}

func isCellID(id string) bool { return len(id) <= maxCellIDBytes && idPattern.MatchString(id) }

func (c NotebookCell) validate() error {
	switch {
	case !isCellID(c.ID):
		return fmt.Errorf("needs an id of up to %d letters, digits, - and _", maxCellIDBytes)
	case c.Kind != SQLCell && c.Kind != PySparkCell && c.Kind != MarkdownCell:
		return fmt.Errorf("must be of the kind %q, %q or %q", SQLCell, PySparkCell, MarkdownCell)
	case c.Dialect != "" && c.Dialect != cells.DuckDBDialect && c.Dialect != cells.SparkDialect:
		return fmt.Errorf("must be in the dialect %q or %q", cells.DuckDBDialect, cells.SparkDialect)
	case len(c.Source) > MaxCellBytes:
		return fmt.Errorf("is longer than the limit of %d MB", MaxCellBytes/1_000_000)
	case !utf8.ValidString(c.Source):
		return errors.New("is not UTF-8 text")
	}
	return nil
}

var digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (n Notebook) validateTables() error {
	if len(n.Tables) > MaxNotebookTables {
		return fmt.Errorf("a notebook holds at most %d tables", MaxNotebookTables)
	}
	for i, table := range n.Tables {
		if err := checkName("a table's name", table.Name); err != nil {
			return err
		}
		if err := checkName("a file's name", table.File); err != nil {
			return err
		}
		if !digestPattern.MatchString(table.Digest) {
			return fmt.Errorf("the table %s names no file: its digest is not a SHA-256 in hex", table.Name)
		}
		if slices.ContainsFunc(n.Tables[:i], func(other NotebookTable) bool { return strings.EqualFold(other.Name, table.Name) }) {
			return fmt.Errorf("two tables are named %s", table.Name)
		}
	}
	return nil
}

func checkName(what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fmt.Errorf("%s cannot be empty", what)
	case utf8.RuneCountInString(name) > MaxNameLength:
		return fmt.Errorf("%s is longer than the limit of %d characters", what, MaxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%s must be one line of text", what)
	}
	return nil
}

// RenderMarkdown turns a Markdown cell into HTML that is safe to put in a page: raw HTML is shown as text, and a link cannot run script.
func RenderMarkdown(source string) string {
	doc := parseDocument("", []byte(source))
	return doc.html(doc.root)
}
