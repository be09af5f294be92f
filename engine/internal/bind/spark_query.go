package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file has where Spark's queries differ from DuckDB's, and the translation of one to the other.

// Translation is a statement in Spark's dialect as DuckDB must be given it.
type Translation struct {
	Lacks string // if not empty, what DuckDB cannot do as Spark does
	edits map[diag.Span]string
}

// Apply gives the translated text of a part of the source.
func (t Translation) Apply(source string, part diag.Span) string {
	var edits []syntax.Edit
	for _, span := range slices.SortedFunc(maps.Keys(t.edits), func(a, b diag.Span) int {
		// Of the edits at one place, an insertion comes first and then the one that replaces most.
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(min(a.End-a.Start, 1), min(b.End-b.Start, 1)), cmp.Compare(b.End, a.End))
	}) {
		edits = append(edits, syntax.Edit{Span: span, Text: t.edits[span]})
	}
	return syntax.Splice(source, part, append(edits, syntax.AsDuckDB(source, part)...))
}

func (b *binder) translate(at diag.Span, sql string) {
	if at != (diag.Span{}) {
		b.Translation.edits[at] = sql
	}
}

// translated is the translation of a part of the statement that has been bound.
func (b *binder) translated(part diag.Span) string {
	inside := Translation{edits: map[diag.Span]string{}}
	for span, sql := range b.Translation.edits {
		if span.Start >= part.Start && span.End <= part.End {
			inside.edits[span] = sql
		}
	}
	return inside.Apply(b.Source, part)
}

// onlyDuckDB refuses syntax that Spark lacks.
func (b *binder) onlyDuckDB(at diag.Span, near, hint string) {
	if b.isSpark() && !b.Spark.Lenient {
		diag.Bail(diag.At(at, spark.Parse.Errorf("PARSE_SYNTAX_ERROR", "Syntax error at or near '%s'.", near).Hintf("%s", hint)))
	}
}

func (b *binder) checkSparkSelect(sel *syntax.Select) {
	for _, edit := range sel.AsDuckDB {
		b.translate(edit.Span, edit.Text)
	}
	if sel.Qualify != nil {
		b.onlyDuckDB(sel.Qualify.Pos(), "QUALIFY", "Spark SQL has no QUALIFY. Compute the window in a subquery, and filter on its column with WHERE.")
	}
	if sel.DistinctOn != nil {
		b.onlyDuckDB(sel.DistinctOn[0].Pos(), "ON", "Spark SQL has no DISTINCT ON. Number the rows with row_number in a subquery, and keep the first.")
	}
	for _, item := range sel.Items {
		if star, ok := item.Expr.(*syntax.Star); ok && (star.Replace != nil || star.Rename != nil) {
			b.onlyDuckDB(star.Span, "REPLACE", "Spark SQL has only * EXCEPT (…). List the columns.")
		}
	}
}

// sparkName names an output that has no alias, and gives it that name in the translation.
func (s scope) sparkName(it *item) string {
	v := s.wholes[it.syntax]
	name := cmp.Or(v.Label, v.Name, "''")
	if sql := syntax.DuckDB.Identifier(name); v.SQL != sql && !strings.HasSuffix(v.SQL, "."+sql) {
		s.translate(it.span, v.SQL+" AS "+sql)
	}
	return name
}

// spellOut lists a star's columns in the translation.
func (s scope) spellOut(star *syntax.Star, items []*item) {
	texts := mapped(items, func(it *item) string {
		text := s.textOf(it)
		whole := diag.Span{End: len(text)}
		return syntax.Splice(text, whole, syntax.AsDuckDB(text, whole))
	})
	s.translate(star.Span, strings.Join(texts, ", "))
}

// nullsFirst says where a key's NULLs go, and makes sure that the translation says so.
func (b *binder) nullsFirst(item syntax.OrderItem) bool {
	if !b.isSpark() || item.Nulls != syntax.NoNullOrder || !sparkfn.NullsFirst(item) {
		return item.Nulls == syntax.NullsFirst
	}
	b.translate(diag.Span{Start: item.Span.End, End: item.Span.End}, " NULLS FIRST")
	return true
}

// sparkCast casts a bound value as Spark does unasked. It also gives the cast as DuckDB's SQL, where sql is that of the value.
func (b *binder) sparkCast(e *plan.Expr, sql string, to spark.Type, at diag.Span) (*plan.Expr, string) {
	c := scope{binder: b}.sparkCall(at, "")
	v := c.Firm(c.As(sparkfn.Plain(e, "", sql, false), to))
	b.Translation.Lacks = cmp.Or(b.Translation.Lacks, v.Lacks)
	return b.annotated(v), v.SQL
}

// sparkCommon finds the type that holds the values of one column.
func (b *binder) sparkCommon(values []*plan.Expr, at diag.Span, condition string) spark.Type {
	typed := mapped(values, func(e *plan.Expr) sparkfn.Value { return sparkfn.Plain(e, "", "", true) })
	common, ok := scope{binder: b}.sparkCall(at, "").Common(typed)
	if !ok {
		types := slices.Compact(mapped(typed, func(v sparkfn.Value) string { return v.Type.SQL() }))
		diag.Bail(diag.At(at, spark.Analysis.Errorf(condition, "One column has values of the types %s, which do not mix.", strings.Join(types, " and ")).Hintf("Cast them to one type.")))
	}
	return common
}

// sparkColumn gives the values of one column of VALUES their common type.
func (b *binder) sparkColumn(list *syntax.Values, column int, values []*plan.Expr) ([]*plan.Expr, *spark.Type) {
	common := b.sparkCommon(values, list.Span, "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE")
	for i, row := range list.Rows {
		if row[column] != nil {
			var sql string
			values[i], sql = b.sparkCast(values[i], b.wholes[row[column]].SQL, common, row[column].Pos())
			if list.Bare {
				sql = "(" + sql + ")"
			}
			b.translate(row[column].Pos(), sql)
		}
	}
	return values, &common
}

// sparkBranches gives the branches of a set operation their common types.
func (b *binder) sparkBranches(op string, branches []syntax.Body, inputs []*plan.Query) []*plan.Query {
	types := make([]spark.Type, len(inputs[0].Outputs))
	for i := range types {
		types[i] = b.sparkCommon(mapped(inputs, func(input *plan.Query) *plan.Expr { return input.Outputs[i] }), branches[len(branches)-1].Pos(), "INCOMPATIBLE_COLUMN_TYPE")
		for _, input := range inputs {
			converted, _ := b.sparkCast(input.Outputs[i], "", types[i], branches[0].Pos())
			types[i] = types[i].OrNull(sparkfn.TypeOf(converted).Nullable)
		}
		if op != "UNION" { // every row is one of the first branch's
			types[i].Nullable = sparkfn.TypeOf(inputs[0].Outputs[i]).Nullable && (op == "EXCEPT" || sparkfn.TypeOf(inputs[1].Outputs[i]).Nullable)
		}
	}
	cast := make([]*plan.Query, len(inputs))
	for n, input := range inputs {
		at, texts, changed := branches[n].Pos(), make([]string, len(types)), false
		cast[n] = &plan.Query{Node: input.Node, Names: input.Names, Outputs: make([]*plan.Expr, len(types))}
		for i, output := range input.Outputs {
			c, sql := b.sparkCast(output, fmt.Sprint("#", i+1), types[i], at)
			cast[n].Outputs[i] = b.annotated(sparkfn.Value{Expr: c, Type: types[i]})
			texts[i], changed = sql+" AS "+syntax.DuckDB.Identifier(input.Names[i]), changed || !output.Type.Equal(c.Type)
		}
		if changed {
			b.translate(at, "SELECT "+strings.Join(texts, ", ")+" FROM ("+b.translated(at)+")")
		}
	}
	return cast
}

// sparkAlias writes out the names that Spark gives the columns of VALUES, which DuckDB names otherwise.
func (b *binder) sparkAlias(alias syntax.Alias, names []string, at diag.Span) {
	if !b.isSpark() || alias.Columns != nil {
		return
	}
	columns := "(" + strings.Join(names, ", ") + ")"
	if alias.Name.Text == "" {
		columns = " AS unnamed" + itoa(at.Start) + columns
	}
	b.translate(diag.Span{Start: at.End, End: at.End}, columns)
}

// mayBeNull marks columns to which an outer join, a ROLLUP or a recursion can add NULLs.
func mayBeNull(columns []*plan.Expr) {
	for _, e := range columns {
		if e.Spark != nil {
			e.Spark = new(e.Spark.OrNull(true))
		}
	}
}

// keysMayBeNull marks the columns that grouping sets are made of, before anything relies on their having values.
func (s scope) keysMayBeNull(keys []syntax.Expr) {
	for _, key := range keys {
		syntax.Walk(key, func(e syntax.Expr) bool {
			if ref, ok := e.(*syntax.Column); ok {
				name := ref.Parts[len(ref.Parts)-1].Text
				mayBeNull(s.fields.keep(func(f field) bool { return SameName(f.name, name) }).exprs())
			}
			return true
		})
	}
}

// widestFirst moves each window ahead of those that split its partitions further, as Spark does to save a shuffle. The last one orders the rows.
func widestFirst(specs []*plan.Spec) {
	splits := func(a, b *plan.Spec) bool {
		return a.Depth == b.Depth && len(a.Partition) > len(b.Partition) && !slices.ContainsFunc(b.Partition, func(key *plan.Expr) bool { return !slices.Contains(a.Partition, key) })
	}
	for i := range specs {
		for at := i; at > 0 && splits(specs[at-1], specs[at]); at-- {
			specs[at-1], specs[at] = specs[at], specs[at-1]
		}
	}
}

// Schema gives the Spark types of a query's outputs.
func Schema(query *plan.Query) []spark.Field {
	fields := make([]spark.Field, len(query.Outputs))
	for i, output := range query.Outputs {
		fields[i] = spark.Field{Name: query.Names[i], Type: sparkfn.TypeOf(output)}
	}
	return fields
}
