package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// maxSteps is the longest chain of steps.
const maxSteps = 3000

// Env is what steps are bound in.
type Env struct {
	Catalog engine.Catalog
	Session spark.Session
	Views   map[string]*Frame // temporary ones, by name in lower case
	Fail    func(error)       // does not return
	Here    func() Origin     // of the step that is being added

	sources map[string]*Frame // the catalog's tables that have been asked for
}

// attr is a column's identity, which it keeps through the steps that only pass it on.
type attr struct {
	twin *attr  // if the column is a copy, made because both sides of a join had the original
	side *Frame // the side that got the copy
}

// Column is a column of a frame.
type Column struct {
	spark.Field
	id        *attr
	qualifier string
	ref       *Expr
}

func newColumn(field spark.Field, id *attr, qualifier string) *Column {
	c := &Column{Field: field, id: id, qualifier: qualifier}
	c.ref = built(Expr{Kind: Ref, column: c})
	return c
}

func newColumns(fields []spark.Field) []*Column {
	return Map(fields, func(field spark.Field) *Column { return newColumn(field, &attr{}, "") })
}

// Ref is the column, for a step on the frame that it is of.
func (c *Column) Ref() *Expr { return c.ref }

type step uint8

const (
	scan    step = iota // of a source
	numbers             // word is a call of range
	written             // items[0] is the query
	project
	filter  // by keys[0]
	group   // word is ROLLUP, CUBE or empty
	dedupe  // by keys
	sort    // word is empty unless only partitions are sorted
	limit   // to count
	offset  // by count
	join    // word is its kind in SQL, and keys its condition, if any
	combine // word is the set operation
	alias   // as word
	shuffle // by keys, into count partitions; word is the method
)

// Frame is a DataFrame: a step and its inputs. It does not change once it is made.
type Frame struct {
	Columns []*Column

	step   step
	inputs []*Frame
	items  []*Expr // of project and group, one for each column after the kept ones
	kept   int     // how many columns a project passes on before its items: none, or all of its input's
	roster *roster // that Columns is the start of, if a project has kept any
	keys   []*Expr
	word   string
	count  int
	source *source
	using  bool // a project that hides the second copy of a join's keys
	legacy bool // ANSI mode was off at the last step that computes
	spread bool // see spreadOf
	depth  int
	at     Origin
}

// source is stored rows: a program's own, or a table or a view of the catalog as it was when first read.
type source struct {
	name    string
	rows    *table.Table // nil for a view, until the catalog loses it
	entry   engine.Entry // zero for a program's own
	catalog engine.Catalog
}

func (env *Env) add(f Frame, inputs ...*Frame) *Frame {
	f.inputs, f.at, f.legacy = inputs, env.Here(), env.Session.Legacy
	f.spread = spreadOf(&f)
	for _, input := range inputs {
		f.depth = max(f.depth, input.depth+1)
	}
	computes := func(e *Expr) bool { return e.bare().Kind != Ref && (e.Kind != SortKey || e.Args[0].Kind != Ref) }
	if len(inputs) > 0 && !slices.ContainsFunc(f.items, computes) && !slices.ContainsFunc(f.keys, computes) {
		f.legacy = inputs[0].legacy
	}
	if f.depth > maxSteps {
		env.Fail(diag.Limitf(diag.Span{}, "A DataFrame can be at most %d steps long.", maxSteps).Hintf("Add many columns at once, with select or withColumns."))
	}
	if len(f.Columns) == 0 {
		env.Fail(diag.Unsupportedf(diag.Span{}, "a DataFrame with no columns"))
	}
	return &f
}

// Fields gives the names and types of the columns.
func (f *Frame) Fields() []spark.Field {
	return Map(f.Columns, func(c *Column) spark.Field { return c.Field })
}

// Names gives the names of the columns.
func (f *Frame) Names() []string { return Map(f.Columns, func(c *Column) string { return c.Name }) }

// Types gives the types of the columns.
func (f *Frame) Types() []spark.Type {
	return Map(f.Columns, func(c *Column) spark.Type { return c.Type })
}

// Refs gives every column, for a step on f.
func (f *Frame) Refs() []*Expr { return Map(f.Columns, (*Column).Ref) }

func (f *Frame) find(id *attr) *Column {
	if i := slices.IndexFunc(f.Columns, func(c *Column) bool { return c.id == id }); i >= 0 {
		return f.Columns[i]
	}
	return nil
}

// Data is a frame of a program's own rows. A query calls them by the name, if it is free.
func (env *Env) Data(name string, fields []spark.Field, columns []*table.Column) *Frame {
	rows := &table.Table{Names: uniqueNames(Map(fields, func(f spark.Field) string { return f.Name })), Columns: columns}
	return env.add(Frame{step: scan, Columns: newColumns(fields), source: &source{name: name, rows: rows}})
}

// Rows gives the table that f is, if it is stored rows and no more; else nil.
func (f *Frame) Rows() *table.Table {
	if f.step != scan {
		return nil
	}
	return f.source.rows
}

// uniqueNames leaves each name that it can as it is.
func uniqueNames(wishes []string) []string {
	taken, given := names{}, names{}
	taken.add(wishes...)
	return Map(wishes, func(wish string) string {
		if wish == "" || given.has(wish) {
			return taken.fresh(pick(wish == "", "unnamed", wish))
		}
		return given.fresh(wish)
	})
}

// Range is spark.range.
func (env *Env) Range(start, end, step int) *Frame {
	call := fmt.Sprintf("range(%d, %d, %d)", start, end, step)
	if step == 1 {
		call = pick(start == 0, fmt.Sprintf("range(%d)", end), fmt.Sprintf("range(%d, %d)", start, end))
	}
	return env.add(Frame{step: numbers, word: call, Columns: newColumns([]spark.Field{{Name: "id", Type: spark.Of(table.BigInt)}})})
}

// Table is a temporary view, or a table or a view of the catalog.
func (env *Env) Table(name string) *Frame { return env.Alias(env.table(name, diag.Span{}), name) }

// Loaded is the rows that a table was loaded with, even if its name has since come to mean something else.
func (env *Env) Loaded(name string, rows *table.Table) *Frame {
	if entry, _ := env.Catalog.Lookup(name); entry.Table == rows && env.Views[strings.ToLower(name)] == nil {
		return env.Table(name)
	}
	return env.Data(name, env.prepare(engine.Catalog{}.With(name, rows), "SELECT * FROM "+Quote(name)).Schema(), rows.Columns)
}

func (env *Env) table(name string, at diag.Span) *Frame {
	key := strings.ToLower(name)
	if view, ok := env.Views[key]; ok {
		return view
	}
	entry, ok := env.Catalog.Lookup(name)
	if !ok {
		known := Map(env.Catalog.Entries(), func(e engine.Entry) string { return e.Name })
		for view := range env.Views {
			known = append(known, view)
		}
		slices.Sort(known)
		env.Fail(diag.At(at, spark.Analysis.Errorf("TABLE_OR_VIEW_NOT_FOUND", "The table or view `%s` cannot be found.", name).
			Hintf("SQL can read a DataFrame once it has a name: df.createOrReplaceTempView(%q).", name).Suggest(name, known)))
	}
	if old := env.sources[key]; old != nil && old.source.entry == entry {
		return old
	}
	fields := env.prepare(env.Catalog, "SELECT * FROM "+Quote(name)).Schema()
	f := env.add(Frame{step: scan, Columns: newColumns(fields), source: &source{entry.Name, entry.Table, entry, env.Catalog}})
	if env.sources == nil {
		env.sources = map[string]*Frame{}
	}
	env.sources[key] = f
	return f
}

// Refresh lets the frames that read a table see the rows that have been added to it.
func (env *Env) Refresh(name string) {
	if f := env.sources[strings.ToLower(name)]; f != nil {
		if entry, _ := env.Catalog.Lookup(name); entry.Table != nil && slices.Equal(entry.Table.Names, f.Names()) {
			f.source.entry, f.source.rows = entry, entry.Table
		}
	}
}

// SQL is the frame of a query that is part of source. It may also read extra frames, which are by name in lower case.
func (env *Env) SQL(source string, q *syntax.Query, extra map[string]*Frame) *Frame {
	r := &reader{env: env, source: source, tokens: syntax.Spark.Tokens(source), extra: extra}
	e := r.query(q.Span, q)
	statement, err := engine.Prepare(withUses(engine.Catalog{}, e), source, q.Span, env.Options())
	if err != nil {
		env.Fail(err)
	}
	return env.add(Frame{step: written, items: []*Expr{e}, Columns: newColumns(statement.Schema())})
}

// Alias is f under a name that qualifies its columns.
func (env *Env) Alias(f *Frame, name string) *Frame {
	columns := Map(f.Columns, func(c *Column) *Column { return newColumn(c.Field, c.id, name) })
	return env.add(Frame{step: alias, word: name, Columns: columns}, f)
}

// Shuffle is f after a method that moves rows between partitions, which changes no value.
func (env *Env) Shuffle(f *Frame, method string, partitions int, keys []*Expr) *Frame {
	s := &scope{env: env, frame: f}
	keys = s.list(Map(keys, func(key *Expr) *Expr { return asSortKey(key).Args[0] }))
	if len(keys) > 0 {
		env.bind(s.frame, clauses{items: keys})
	}
	return env.add(Frame{step: shuffle, word: method, count: partitions, keys: keys, Columns: f.Columns}, f)
}

// Limit is the first n rows.
func (env *Env) Limit(f *Frame, n int) *Frame { return env.cut(f, limit, "limit", n) }

// Offset is all but the first n rows.
func (env *Env) Offset(f *Frame, n int) *Frame { return env.cut(f, offset, "offset", n) }

func (env *Env) cut(f *Frame, how step, word string, n int) *Frame {
	if n < 0 {
		env.Fail(spark.Analysis.Errorf("INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE",
			`The limit like expression "%d" is invalid. The %s expression must be equal to or greater than 0, but got %d.`, n, word, n))
	}
	return env.add(Frame{step: how, count: n, Columns: f.Columns}, f)
}
