// Package bind turns a syntax tree into a plan. It resolves names, settles types
// and writes out every default. It stops at the first fault, with diag.Bail.
package bind

import (
	"slices"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Relation is a table or a view of the catalog.
type Relation struct {
	Name   string
	Table  *table.Table        // nil for a view
	Define *syntax.CreateTable // of a table that lists its columns
	View   *syntax.CreateView
	Source string // the text that Define or View was parsed from

	// These are of a relation that was made in Spark's dialect.
	Types       []spark.Type // of a table's columns
	Dialect     syntax.Dialect
	Session     spark.Session
	Translation string // a view's CREATE statement, for DuckDB
}

// Catalog is the relations that a statement may name.
type Catalog interface {
	Relation(name string) (Relation, bool)
	Names() []string
}

// Config is the setting of a statement.
type Config struct {
	Catalog Catalog
	Source  string
	Now     time.Time
	Dialect syntax.Dialect
	Spark   spark.Session
	Pin     syntax.Direction // if set, open orders are pinned by the remaining columns, in this direction

	PinForSpark bool // the text of the pins does without #1, and where it can without an ORDER BY among arguments
}

// Facts is what the binder learnt on the way.
type Facts struct {
	Tables   []string // the stored tables read
	Volatile string   // the name of a volatile function called
	Selects  []*Block // of the statement's own text, inner ones first
	CTEs     []CTE    // those that are used
	Sorts    []Sort
	Pins     Pins

	Translation Translation
}

// Sort is a query's own ORDER BY.
type Sort struct {
	Items []syntax.OrderItem
	Node  *plan.Sort
	Query *plan.Query
}

// CTE is a bound query of a WITH clause.
type CTE struct {
	Syntax *syntax.CTE
	Query  *plan.Query
}

type binder struct {
	Config
	Facts
	interned map[string]*plan.Expr
	ids      map[*plan.Expr]int
	depths   map[*plan.Expr]int
	views    []string // being expanded
	expanded int      // views, in all

	reductions int // bound so far

	wholes    map[syntax.Expr]sparkfn.Value // each whole expression of Spark's
	given     map[syntax.Expr]*plan.Expr    // the nodes that stand for values already bound
	reordered bool                          // some USING has put columns in another order than DuckDB would
	place     diag.Span                     // while a template is bound, the place of all its parts
}

func newBinder(config Config) *binder {
	return &binder{Config: config, interned: map[string]*plan.Expr{}, ids: map[*plan.Expr]int{}, depths: map[*plan.Expr]int{},
		wholes: map[syntax.Expr]sparkfn.Value{}, given: map[syntax.Expr]*plan.Expr{}, Facts: Facts{Translation: Translation{edits: map[diag.Span]string{}}}}
}

// Query binds a query.
func Query(config Config, query *syntax.Query) (_ *plan.Query, _ Facts, err error) {
	defer diag.Catch(&err)
	b := newBinder(config)
	bound := b.query(query, setting{})
	return bound, b.Facts, nil
}

func fail(at diag.Span, format string, args ...any) { diag.Bail(diag.Invalidf(at, format, args...)) }

func unsupported(at diag.Span, format string, args ...any) {
	diag.Bail(diag.Unsupportedf(at, format, args...))
}

// must unwraps the result of a type rule, whose errors have no place.
func must[T any](value T, err error) func(at diag.Span) T {
	return func(at diag.Span) T {
		if err != nil {
			diag.Bail(diag.At(at, err))
		}
		return value
	}
}

// Fold is the form in which names are compared. As in DuckDB, only ASCII letters have a case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// SameName reports whether two names mean the same thing.
func SameName(a, b string) bool {
	return len(a) == len(b) && strings.EqualFold(a, b) && Fold(a) == Fold(b)
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return SameName(other, name) })
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return itoa(n) + " " + noun + "s"
}
