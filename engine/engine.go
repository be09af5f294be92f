// Package engine is a columnar SQL engine built for window functions, in pure Go.
// It follows DuckDB's dialect, types and text forms.
package engine

import (
	"context"
	"errors"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

var errUnbuilt = errors.New("not built yet")

// Catalog is an immutable set of tables and views. The zero value is empty. Names ignore case.
type Catalog struct{}

// With is the catalog with a table added or replaced.
func (c Catalog) With(name string, t *table.Table) Catalog { return c }

// WithRows is the catalog with the rows of an existing table replaced. Its constraints stay.
func (c Catalog) WithRows(name string, t *table.Table) Catalog { return c }

// Without is the catalog with a table or a view removed.
func (c Catalog) Without(name string) Catalog { return c }

// Entry is a table or a view.
type Entry struct {
	Name  string
	Table *table.Table // nil for a view
	SQL   string       // the CREATE statement of a view, or of a table that lists its columns; else empty
}

// Entries lists the catalog, oldest first.
func (c Catalog) Entries() []Entry { return nil }

// Lookup finds a table or a view.
func (c Catalog) Lookup(name string) (Entry, bool) { return Entry{}, false }

// Options adjust a statement. The zero value is right for most uses.
type Options struct {
	Now time.Time // what now() gives; zero means the time of Prepare
}

// Statement is a statement that is parsed, bound and ready to run.
type Statement struct{}

// Prepare parses and binds the one statement that lies at span in source; syntax.Split finds the spans.
// Errors are *diag.Error, with spans into the whole source.
func Prepare(catalog Catalog, source string, span diag.Span, options Options) (*Statement, error) {
	return nil, errUnbuilt
}

// Exec runs a whole script and returns the result of its last statement.
func Exec(ctx context.Context, catalog Catalog, script string) (*Result, error) {
	return nil, errUnbuilt
}

// Target names the table or view that the statement creates, fills or drops. It is empty for a query.
func (s *Statement) Target() string { return "" }

// Tables names the stored tables that the statement reads, through views too.
func (s *Statement) Tables() []string { return nil }

// Volatile names a function in the statement, such as random, that gives each run its own values; else "".
func (s *Statement) Volatile() string { return "" }

// Run executes the statement. Errors are *diag.Error, or the error of ctx.
func (s *Statement) Run(ctx context.Context) (*Result, error) { return nil, errUnbuilt }

// Pinning is a statement with its open orders pinned.
type Pinning struct {
	Open      bool       // the statement leaves some order open, so ties could explain a difference
	Obstacle  string     // if not empty, why some open order cannot be pinned, as a sentence
	SQL       string     // the statement as typed, with tie-breaks spliced in, for the other engine
	Statement *Statement // the same tie-breaks, for this one
}

// Pin breaks every tie that the statement leaves open by the remaining columns.
func (s *Statement) Pin() Pinning { return Pinning{} }

// AllRanks returns the statement's text with whichever of rank, dense_rank and row_number it lacks added
// beside those that it has. It reports false if there is nothing to add.
func (s *Statement) AllRanks() (string, bool) { return "", false }

// Result is what a statement gave. It keeps the intermediate tables that Marks reads.
type Result struct {
	Table   *table.Table // nil unless the statement is a query
	Catalog Catalog      // the catalog after the statement
}

// OrderRuns gives the first row of each run of rows that the final ORDER BY ranks equal, and last the
// row count. Rows may come in any order within a run. It is nil if the query has no ORDER BY.
func (r *Result) OrderRuns() []int32 { return nil }

// TiesRemain reports, of the result of a pinned statement, whether rows that are alike in every column
// left an order open that could still change the result.
func (r *Result) TiesRemain() bool { return false }

// Marks is what a reader should see in some rows of a result.
type Marks struct {
	Rows         []RowMarks // one per row asked for
	OrderColumns []int      // the result's columns that hold the window's ORDER BY keys; may be empty
	Notes        []Note     // sentences on the rows asked for, a few at most
}

// RowMarks places one row of a result in the query's main window.
type RowMarks struct {
	StartsPartition bool  // the row above is in another partition
	TiesAbove       bool  // the row above is a peer
	TiesBelow       bool  // the row below is a peer
	Parted          []int // the columns whose ranking functions part ways on this row
}

// Note says why ranking functions part ways on some rows.
type Note struct {
	Rows []int  // rows of the result, from 0
	Text string // function names stand between backquotes; so does every value taken from the data
}

// Marks describes the result's rows from lo up to hi. It is found from the plan, never from column names.
func (r *Result) Marks(lo, hi int) (Marks, error) { return Marks{}, nil }
