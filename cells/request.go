package cells

import (
	"errors"
	"fmt"

	"github.com/windownotebook/window-notebook/cells/load"
)

// Language is what a cell is written in.
type Language string

// SQL is DuckDB's dialect of SQL.
const SQL Language = "sql"

// Engine says which engines run a cell.
type Engine string

// The choices of engine.
const (
	Both   Engine = "both"
	Native Engine = "native"
	DuckDB Engine = "duckdb"
)

// The sizes of a page, in rows.
const (
	DefaultPageSize = 50
	MaxPageSize     = 1000
)

// Request is one cell to run, with all that its result depends on.
type Request struct {
	Tables   []Table  `json:"tables,omitempty"`
	Above    []Cell   `json:"above,omitempty"`    // the cells above this one, top first
	Language Language `json:"language,omitempty"` // empty means SQL
	Source   string   `json:"source"`
	Engine   Engine   `json:"engine,omitempty"`    // empty means Both
	AllRanks bool     `json:"all_ranks,omitempty"` // add the ranking functions that a query lacks
	Page     Page     `json:"page,omitzero"`
}

// Table is a named CSV file, given by its contents or, if Path is set, by its path.
// Path reads the server's disk, so it must never come from a browser.
type Table struct {
	Name string `json:"name"`
	CSV  string `json:"csv,omitempty"`
	Path string `json:"path,omitempty"`

	Options load.Options `json:"options,omitzero"`
	// Warn, if set, gets the reader's warnings. A table that is still cached is not read again, and gives none.
	Warn func(sentence string) `json:"-"`
}

// Cell is the text of a cell.
type Cell struct {
	Language Language `json:"language,omitempty"`
	Source   string   `json:"source"`
}

// Page says which rows come back as text. The zero value is the first page of every result.
type Page struct {
	Result int  `json:"result,omitempty"` // the result, from 0, that Offset applies to; the others start at 0
	Offset int  `json:"offset,omitempty"` // the first line, from 0
	Size   int  `json:"size,omitempty"`   // 0 means DefaultPageSize
	All    bool `json:"all,omitempty"`    // every row of every result, and no Lines
	Turn   bool `json:"turn,omitempty"`   // only the page changed: reuse the last run of this cell, if it is still kept
}

// Validate reports whether the request is well formed. It does not look at the code.
func (r Request) Validate() error {
	for _, cell := range append([]Cell{{Language: r.Language}}, r.Above...) {
		if cell.Language != "" && cell.Language != SQL {
			return fmt.Errorf("the language is %q, but it must be %q", cell.Language, SQL)
		}
	}
	switch {
	case r.Engine != "" && r.Engine != Both && r.Engine != Native && r.Engine != DuckDB:
		return fmt.Errorf("the engine is %q, but it must be %q, %q or %q", r.Engine, Both, Native, DuckDB)
	case r.Page.Result < 0 || r.Page.Offset < 0:
		return errors.New("a page cannot start before the first row")
	case r.Page.Size < 0 || r.Page.Size > MaxPageSize:
		return fmt.Errorf("a page holds from 1 to %d rows", MaxPageSize)
	}
	return nil
}
