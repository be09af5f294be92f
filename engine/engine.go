// Package engine is a columnar SQL engine built for window functions, in pure Go.
// It follows DuckDB's dialect, types and text forms, or on request Spark's.
//
// A Catalog holds tables. Exec runs a script against one; Prepare and
// Statement.Run do the same a statement at a time. Nothing is ever changed in
// place: a statement that creates or fills a table returns a new Catalog.
package engine

import (
	"context"
	"sync"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Options adjust a statement. The zero value is right for most uses.
type Options struct {
	// Now is what now() gives. Zero means the time of Prepare.
	Now time.Time
	// Grain is the number of rows below which work stays on one core; zero picks
	// a good one. Tests lower it to reach the paths for large tables with few rows.
	Grain int
	// Contrary has each window and grouping hand on its rows backwards. SQL promises no order there, so only a query that leaves one open can tell.
	Contrary bool
	// Dialect is that of the statement's text and of its meaning: DuckDB's, or Spark's with the settings of Spark.
	Dialect syntax.Dialect
	Spark   spark.Session
}

// reword gives an error its class in Spark's dialect.
func (o Options) reword(err error, otherwise spark.Class) error {
	if o.Dialect == syntax.Spark {
		return o.Spark.Reword(err, otherwise)
	}
	return err
}

// Statement is a statement that is parsed, bound and ready to run, any number of times.
type Statement struct {
	catalog Catalog
	config  bind.Config
	options Options
	tree    syntax.Statement
	query   *plan.Query // of the rows that it gives, stores or adds; nil if there are none
	facts   bind.Facts
	change  // zero for a query
}

// Prepare parses and binds the one statement that lies at span in source;
// syntax.Split finds the spans. Errors are *diag.Error, with spans into the whole source.
func Prepare(catalog Catalog, source string, span diag.Span, options Options) (*Statement, error) {
	tree, err := options.Dialect.Parse(source, span)
	if err != nil {
		return nil, options.reword(err, spark.Parse)
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	s := &Statement{catalog: catalog, options: options, tree: tree, config: bind.Config{Catalog: catalog.relations, Source: source, Now: options.Now, Dialect: options.Dialect, Spark: options.Spark}}
	if err := s.bind(); err != nil {
		return nil, options.reword(err, spark.Analysis)
	}
	return s, nil
}

// Exec runs a whole script and returns the result of its last statement.
func Exec(ctx context.Context, catalog Catalog, script string) (*Result, error) {
	result, options := &Result{Catalog: catalog}, Options{Now: time.Now()}
	for _, span := range syntax.Split(script) {
		statement, err := Prepare(result.Catalog, script, span, options)
		if err != nil {
			return nil, err
		}
		if result, err = statement.Run(ctx); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Target names the table or view that the statement creates, fills or drops. It is empty for a query.
func (s *Statement) Target() string { return s.target.Text }

// Tables names the stored tables that the statement reads, through views too.
func (s *Statement) Tables() []string { return s.facts.Tables }

// Volatile names a function in the statement, such as random, that gives each run its own values; else "".
func (s *Statement) Volatile() string { return s.facts.Volatile }

// Schema gives the names and the Spark types of the rows that the statement gives, stores or adds.
func (s *Statement) Schema() []spark.Field {
	if s.query == nil {
		return nil
	}
	return bind.Schema(s.query)
}

// Translation is a query as DuckDB must be given it to mean the same. If DuckDB cannot do as Spark does, lacks says what.
func (s *Statement) Translation() (sql, lacks string) {
	if s.options.Dialect == syntax.DuckDB {
		return s.tree.Pos().Text(s.config.Source), s.facts.Translation.Lacks
	}
	return s.facts.Translation.Apply(s.config.Source, s.tree.Pos()), s.facts.Translation.Lacks
}

// variant prepares a text that the engine has made of the statement's own.
func (s *Statement) variant(text string, lenient bool) (*Statement, error) {
	options := s.options
	options.Spark.Lenient = options.Spark.Lenient || lenient
	return Prepare(s.catalog, text, diag.Span{End: len(text)}, options)
}

// Run executes the statement. Errors are *diag.Error, or the error of ctx.
func (s *Statement) Run(ctx context.Context) (*Result, error) {
	result := &Result{Catalog: s.catalog, statement: s, query: s.query, mutex: &sync.Mutex{}, run: exec.New(ctx, s.options.Grain)}
	result.run.Contrary = s.options.Contrary
	var err error
	if s.query != nil {
		if result.Table, err = result.run.Table(s.query); err != nil {
			return nil, s.options.reword(err, spark.Runtime)
		}
	}
	if s.apply != nil {
		if result.Catalog, err = s.apply(result.run, result.Table); err != nil {
			return nil, err
		}
		result.Table = nil
	}
	result.run.Follow(context.WithoutCancel(ctx))
	return result, nil
}

// Result is what a statement gave. It keeps the rows of every step, so that what
// is asked of it later does not run the query again.
type Result struct {
	Table   *table.Table // nil unless the statement is a query
	Catalog Catalog      // the catalog after the statement

	statement *Statement
	query     *plan.Query // of Table: the statement's, or that of one of its steps
	mutex     *sync.Mutex // guards what follows, which is computed on demand and shared with the steps
	run       *exec.Run
	subjects  map[[2]int]*subject // by column and call
}

// OrderRuns gives the first row of each run of rows that the final ORDER BY ranks equal, and last the
// row count. Rows may come in any order within a run. It is nil if the query has no ORDER BY.
func (r *Result) OrderRuns() []int32 {
	if r.Table == nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.run.OrderRuns(r.query)
}
