package bind

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// field is a column of FROM under one of its names.
type field struct {
	table, name string
	expr        *plan.Expr
	merged      bool         // by USING: it is reached only with its table's name
	using       *usingColumn // if it is the one column that USING makes of several
	spare       bool         // a second name for a column, which no * lists

	// These are of a column whose name was numbered, since an earlier one has it. Spark would leave it as it was.
	repeats  string
	hiddenBy *plan.Expr // that earlier column, unless the two are the same value
}

type fields []field

func (fs fields) exprs() []*plan.Expr { return mapped(fs, func(f field) *plan.Expr { return f.expr }) }

// keep gives the wanted fields, which must not be changed: if all are wanted, they are not copied.
func (fs fields) keep(wanted func(field) bool) fields {
	if !slices.ContainsFunc(fs, func(f field) bool { return !wanted(f) }) {
		return slices.Clip(fs)
	}
	var kept fields
	for _, f := range fs {
		if wanted(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// listed gives the fields of *, or of table.* if a table is named.
func (fs fields) listed(tableName string) fields {
	return fs.keep(func(f field) bool {
		return !f.spare && (tableName == "" && !f.merged || tableName != "" && SameName(f.table, tableName))
	})
}

// find looks up a column, with or without a table's name.
func (fs fields) find(tableName, name string, at diag.Span) *plan.Expr {
	found := fs.keep(func(f field) bool {
		return SameName(f.name, name) && (tableName == "" && !f.merged || tableName != "" && SameName(f.table, tableName))
	})
	if len(found) > 1 && found[0].table != "" && SameName(found[0].table, found[1].table) {
		diag.Bail(twoTablesNamed(found[0].table, at))
	}
	if len(found) > 1 {
		diag.Bail(diag.Invalidf(at, "More than one table has a column named %s.", name).Coded("ambiguous-column").
			Hintf("Say which: %s or %s.", found[0].sql(syntax.DuckDB), found[1].sql(syntax.DuckDB)))
	}
	if len(found) == 0 {
		return nil
	}
	return found[0].expr
}

func twoTablesNamed(name string, at diag.Span) error {
	return diag.Invalidf(at, "FROM has two tables named %s.", name).Hintf("Give each an alias of its own.")
}

func (f field) sql(dialect syntax.Dialect) string {
	if f.table == "" {
		return dialect.Identifier(f.name)
	}
	return dialect.Identifier(f.table) + "." + dialect.Identifier(f.name)
}

// setting is what a query sees from outside itself.
type setting struct {
	ctes  *cte
	outer *enclosing
}

// enclosing is the way from a subquery out to the query around it. Whatever the
// subquery reads there becomes one of its parameters.
type enclosing struct {
	scope        scope
	params, args []*plan.Expr
	lateral      bool // the subquery is a side of a join, and needs parameters only for the other side's columns
}

func (e *enclosing) capture(value *plan.Expr) *plan.Expr {
	if e.lateral && value.Op == plan.Param {
		return value
	}
	i := slices.Index(e.args, value)
	if i < 0 {
		i = len(e.args)
		e.args = append(e.args, value)
		e.params = append(e.params, &plan.Expr{Op: plan.Param, Name: value.Name, Type: value.Type, Span: value.Span, Spark: value.Spark, Contents: plan.HasParam})
	}
	return e.params[i]
}

// scope is a place in which an expression stands.
type scope struct {
	*binder
	setting
	fields  fields
	block   *Block // the SELECT, if this is a clause of one
	clause  *clause
	variant string         // see sparkfn.Framed
	lambda  *lambdaScope   // the innermost one around this place
	within  []*syntax.Call // the window calls whose keys are being bound, in Spark's dialect
}

func (s scope) in(c *clause) scope {
	s.clause = c
	return s
}

// column resolves a dotted name, or explains why it cannot.
func (s scope) column(ref *syntax.Column) *plan.Expr {
	if v, ok := s.lambda.find(ref.Parts[0].Text); ok && (len(ref.Parts) == 1 || s.fields.find(ref.Parts[0].Text, ref.Parts[1].Text, ref.Span) == nil) {
		return s.fieldsOf(v.Expr, ref.Parts[1:], ref.Span)
	}
	if e := s.resolve(ref); e != nil {
		return e
	}
	name := ref.Parts[0].Text
	if len(ref.Parts) == 1 && !ref.Parts[0].Quoted && slices.Contains(bareFunctions, Fold(name)) {
		return s.call(&syntax.Call{Node: ref.Node, Name: ref.Parts[0]})
	}
	if SameName(ref.Parts[len(ref.Parts)-1].Text, "rowid") {
		unsupported(ref.Span, "rowid")
	}
	diag.Bail(s.unknownColumn(ref))
	return nil
}

// bareFunctions are called without parentheses.
var bareFunctions = []string{"current_date", "current_timestamp", "current_time", "localtime", "localtimestamp"}

func (s scope) resolve(ref *syntax.Column) *plan.Expr {
	e, rest := s.resolveHere(ref)
	if e == nil {
		if s.outer == nil {
			return nil
		}
		if e = s.outer.scope.resolve(ref); e == nil {
			return nil
		}
		return s.outer.capture(e)
	}
	if s.block != nil && s.clause.afterGrouping {
		s.block.noteUse(e, ref.Span)
	}
	return s.fieldsOf(e, rest, ref.Span)
}

func (s scope) fieldsOf(e *plan.Expr, path []syntax.Name, at diag.Span) *plan.Expr {
	for _, name := range path {
		e = s.operate("struct_extract", at, e, s.literal(&syntax.Literal{Node: name.Node, Kind: syntax.StringLiteral, Text: name.Text}))
	}
	return e
}

// resolveHere finds what the name's first parts mean in this query; the rest are fields of a struct.
func (s scope) resolveHere(ref *syntax.Column) (*plan.Expr, []syntax.Name) {
	parts := ref.Parts
	if len(parts) > 1 {
		if e := s.fields.find(parts[0].Text, parts[1].Text, ref.Span); e != nil {
			return e, parts[2:]
		}
	}
	e := s.fields.find("", parts[0].Text, ref.Span)
	if s.block != nil && (e == nil || s.clause == having && !slices.Contains(s.block.groupKeys, e)) {
		if aliased := s.alias(parts[0]); aliased != nil {
			return aliased, parts[1:]
		}
	}
	if e == nil && len(parts) == 1 {
		if row := s.fields.listed(parts[0].Text); len(row) > 0 {
			return s.wholeRow(row, ref.Span), nil
		}
	}
	return e, parts[1:]
}

// wholeRow is a table's name used as a value: a struct of its columns.
func (s scope) wholeRow(row fields, at diag.Span) *plan.Expr {
	return s.apply(s.function(syntax.Name{Text: "struct_pack"}), row.exprs(), mapped(row, func(f field) string { return f.name }), at)
}

func (s scope) unknownColumn(ref *syntax.Column) error {
	var tables, names []string
	name, tableName := ref.Parts[len(ref.Parts)-1], ""
	if len(ref.Parts) > 1 {
		tableName = ref.Parts[len(ref.Parts)-2].Text
	}
	for visible := &s; ; visible = &visible.outer.scope {
		for _, f := range visible.fields.listed(tableName) {
			names = append(names, f.name)
		}
		tables = append(tables, mapped(visible.fields, func(f field) string { return f.table })...)
		if visible.outer == nil {
			break
		}
	}
	if tableName != "" && len(names) == 0 {
		return notInFrom(tableName, tables, ref.Span)
	}
	err := diag.Invalidf(ref.Span, "There is no column named %s.", name.Text).Coded("unknown-column")
	if hint := notAColumn(name); hint != "" && tableName == "" {
		return err.Hintf("%s", hint)
	}
	const mostListed = 12
	switch {
	case name.Quoted && tableName == "":
		err = err.Hintf("Double quotes name a column. For text use single quotes: %s.", syntax.QuoteString(name.Text))
	case len(names) == 0:
		err = err.Hintf("Name a table with FROM.")
	case len(names) <= mostListed:
		err = err.Hintf("The columns are %s. Text goes in single quotes.", strings.Join(names, ", "))
	}
	if s.block != nil {
		for _, it := range s.block.items {
			if it.alias != "" && !SameName(it.alias, name.Text) {
				names = append(names, it.alias)
			}
		}
	}
	return err.Suggest(name.Text, names)
}
