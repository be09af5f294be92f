package cells

import (
	"context"
	"time"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Reference is an engine that the native one is checked against.
type Reference interface {
	// Name is the engine's name and version.
	Name() string
	// Open starts a session. Once it has called Hold, it sees nothing that earlier sessions did.
	Open() Session
}

// Session is one request's use of a reference engine. Its errors are *diag.Error.
type Session interface {
	// Hold makes the catalog's tables and views all that the engine has. It loads only what is missing.
	Hold(ctx context.Context, catalog engine.Catalog) error
	// Adopt declares that the statements run since Hold have made the engine equal to the catalog.
	Adopt(catalog engine.Catalog)
	// Run runs one statement as typed.
	Run(ctx context.Context, statement Statement) (Answer, error)
	// Dump reads back what the engine holds. If that is more than tables and views
	// of the native engine's types, it returns an obstacle instead, such as "the macro `f`".
	Dump(ctx context.Context) (entries []engine.Entry, obstacle string, err error)
	// Close ends the session.
	Close()
}

// Statement is a statement for a reference engine.
type Statement struct {
	Source string
	Span   diag.Span // where the statement lies in Source; errors point into Source too
	Plain  bool      // the native engine understands it, so it affects nothing but Target
	Target string    // the table or view that a plain statement changes
	Clock  bool      // report Answer.Now; only for a plain statement
}

// PlainQuery is a statement that is known to change nothing.
func PlainQuery(sql string) Statement {
	return Statement{Source: sql, Span: diag.Span{End: len(sql)}, Plain: true}
}

// Answer is what a reference engine gave.
type Answer struct {
	Table   *table.Table  // nil if the statement gives no rows
	Types   []string      // the engine's name for each type; a type that we lack arrives as VARCHAR
	Elapsed time.Duration // from the text to the finished result
	Now     time.Time     // what now() gave, if it was asked for
}

// SparkReference is real Spark. Its errors are *diag.Error.
type SparkReference interface {
	// Name is the engine's name and, once it has answered, its version.
	Name() string
	// Query runs a statement where none of the local tables is seen.
	Query(ctx context.Context, sql string) (*table.Table, error)
	// Run runs a query on local tables.
	Run(ctx context.Context, query SparkQuery) (Answer, error)
}

// SparkQuery is a query in Spark's dialect, with all that it reads from here.
type SparkQuery struct {
	SQL       string
	Relations []SparkRelation // each after those that it reads
	Legacy    bool            // ANSI mode is off
	MaxRows   int             // if not 0, a longer result is refused
}

// SparkRelation is a table, or else a view.
type SparkRelation struct {
	Name   string
	Fields []spark.Field
	Table  *table.Table
	SQL    string // a view's query
}

// CodeNoCluster is the code of the error that Spark is absent, silent or lost, or refuses the token.
const CodeNoCluster = "no-cluster"

// CodeFileAccess is the code of a reference engine's refusal to read or write a file.
const CodeFileAccess = "file-access"
