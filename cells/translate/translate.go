// Package translate writes SQL, in DuckDB's dialect or Spark's, as PySpark that means the same.
//
// It works from the syntax tree. Types and the values of constants come from the engine, which is
// asked about one operation at a time, so a query whose tables are missing can still be translated.
// What Spark cannot say is refused, with diag.Bail.
package translate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Aliases are written out where they are used, and some operations repeat an operand, so a short query can grow very long.
const (
	maxSteps = 500_000
	maxCode  = 1 << 20 // bytes of one expression
	maxRows  = 100_000 // of one createDataFrame
)

type translator struct {
	program
	ctx     context.Context
	catalog engine.Catalog
	source  string
	dialect syntax.Dialect
	steps   int

	// These are of a script's own relations, by their names in lower case.
	stored   map[string]bool // the catalog has their rows
	computed map[string]frame
	views    map[string]*syntax.CreateView
	read     map[*table.Table]frame
}

func newTranslator(ctx context.Context, catalog engine.Catalog, source string, dialect syntax.Dialect) *translator {
	return &translator{program: program{variables: map[string]string{}, taken: map[string]bool{}, repeats: map[string]int{}}, ctx: ctx, catalog: catalog, source: source, dialect: dialect,
		stored: map[string]bool{}, computed: map[string]frame{}, views: map[string]*syntax.CreateView{}, read: map[*table.Table]frame{}}
}

// Query writes the query at span as a PySpark cell, which reads its tables with spark.table and ends in show().
// Its errors are *diag.Error, of the kind Unsupported for what PySpark cannot say.
func Query(ctx context.Context, catalog engine.Catalog, source string, span diag.Span, dialect syntax.Dialect) (_ string, err error) {
	defer diag.Catch(&err)
	t := newTranslator(ctx, catalog, source, dialect)
	t.statement(span)
	return t.text(false), nil
}

// Script writes a script as a whole program, which makes the script's own tables and shows each query.
// Other tables are read with spark.table, and need not be in the catalog.
func Script(ctx context.Context, catalog engine.Catalog, source string, dialect syntax.Dialect) (_ string, err error) {
	defer diag.Catch(&err)
	t := newTranslator(ctx, catalog, source, dialect)
	shows := false
	for _, span := range dialect.Split(source) {
		shows = t.statement(span) || shows
	}
	if !shows {
		return "", diag.Invalidf(diag.Span{}, "There is no query to translate.")
	}
	return t.text(true), nil
}

func check(err error) {
	if err != nil {
		diag.Bail(err)
	}
}

// refuse stops at something that has no counterpart.
func refuse(at diag.Span, format string, args ...any) {
	diag.Bail(&diag.Error{Kind: diag.Unsupported, Span: at, Code: "untranslatable", Message: "There is no PySpark translation of " + fmt.Sprintf(format, args...) + "."})
}

// needTables stops at something that depends on a table that is not at hand.
func needTables(at diag.Span, what string) {
	diag.Bail(diag.Invalidf(at, "The translation of %s depends on the tables' columns, which are not known.", what).Coded("needs-tables").
		Hintf("Give the tables with --table NAME=FILE, or put their CREATE TABLE statements first."))
}

func fold(name string) string { return strings.ToLower(name) }

func (t *translator) isSpark() bool { return t.dialect == syntax.Spark }

func (t *translator) prepare(catalog engine.Catalog, sql string) (*engine.Statement, error) {
	return engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, engine.Options{Dialect: t.dialect})
}

// statement translates one statement, and reports whether it is a query.
func (t *translator) statement(span diag.Span) bool {
	tree, err := t.dialect.Parse(t.source, span)
	check(err)
	bound, err := engine.Prepare(t.catalog, t.source, span, engine.Options{Dialect: t.dialect})
	if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Code != "unknown-table" && fault.Code != "TABLE_OR_VIEW_NOT_FOUND" || strings.HasSuffix(fault.Message, "in FROM.") {
		check(err) // a missing table alone is no fault
	}
	top := scope{translator: t}
	switch tree := tree.(type) {
	case *syntax.Query:
		t.show(top.result(tree, bound))
		return true
	case *syntax.CreateView:
		if t.isNew(tree.Create) {
			t.forget(tree.Name)
			t.views[fold(tree.Name.Text)] = tree
		}
	case *syntax.CreateTable:
		if t.isNew(tree.Create) && !t.createTable(tree, bound) {
			t.run(bound)
			return false
		}
	case *syntax.Insert:
		if !t.stored[fold(tree.Table.Text)] || !t.hasRowsOf(bound) {
			refuse(tree.Span, "INSERT, unless all its tables are made of this script's own values")
		}
		t.run(bound)
		return false
	case *syntax.Drop:
		t.forget(tree.Name)
	}
	if bound != nil {
		_, t.catalog, err = bound.DryRun()
		check(err)
	}
	return false
}

func (t *translator) isNew(create syntax.Create) bool {
	_, exists := t.catalog.Lookup(create.Name.Text)
	return !exists || !create.IfNotExists
}

func (t *translator) forget(name syntax.Name) {
	delete(t.stored, fold(name.Text))
	delete(t.computed, fold(name.Text))
	delete(t.views, fold(name.Text))
	t.catalog = t.catalog.Without(name.Text)
}

// createTable makes a table of values one of the script's data, and any other a variable. It reports whether it did the second.
func (t *translator) createTable(create *syntax.CreateTable, bound *engine.Statement) bool {
	if bound != nil && len(bound.Tables()) == 0 {
		t.forget(create.Name)
		t.stored[fold(create.Name.Text)] = true
		return false
	}
	if create.Query == nil {
		needTables(create.Span, "a foreign key")
	}
	made := scope{translator: t}.named(create.Name.Text, create.Query, create.Aliases)
	t.forget(create.Name)
	t.computed[fold(create.Name.Text)] = made
	return true
}

func (t *translator) hasRowsOf(bound *engine.Statement) bool {
	if bound == nil {
		return false
	}
	for _, name := range bound.Tables() {
		if !t.stored[fold(name)] {
			return false
		}
	}
	return true
}

func (t *translator) run(bound *engine.Statement) {
	result, err := bound.Run(t.ctx)
	check(err)
	t.catalog = result.Catalog
}

// result is the code of an outermost query, whose columns have the names that the SQL gives them.
func (s scope) result(q *syntax.Query, bound *engine.Statement) string {
	var names []string
	if bound != nil {
		names = mapped(bound.Schema(), func(field spark.Field) string { return field.Name })
	}
	f := s.query(q, names)
	if names == nil {
		names = mapped(f.columns, func(c *column) string { return c.name })
	}
	for i, c := range f.columns {
		if c.held != names[i] {
			if f.open != nil {
				needTables(q.Span, "* beside columns that share a name")
			}
			return f.code + ".toDF(" + list(mapped(names, quote)...) + ")"
		}
	}
	return f.code
}
