package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// maxScriptRows is how many rows of one table a script spells out.
const maxScriptRows = 100_000

// scriptWriter writes PySpark's actions as SQL, and makes each table just before the first query that reads it.
type scriptWriter struct {
	dialect Dialect
	made    map[string]engine.Entry // by name in lower case
}

func notInSQL(what string) error {
	return &diag.Error{Kind: diag.Unsupported, Code: "untranslatable", Message: "There is no SQL translation of " + what + "."}
}

func (w *scriptWriter) next(j *job) (string, error) {
	query, isSpark := j.Span.Text(j.Source), w.dialect == SparkDialect
	entries := needed(j.catalog, query)
	if isSpark {
		query = j.typed.Span.Text(j.typed.Source)
		entries = needed(j.catalog, strings.ReplaceAll(query, "`", `"`))
		// Without the session's settings and functions, the query must mean the same.
		alone, err := engine.Prepare(j.catalog, query, diag.Span{End: len(query)}, engine.Options{Dialect: syntax.Spark})
		if err != nil {
			return "", notInSQL("what only Python can compute, such as a UDF")
		}
		if sql, _ := alone.Translation(); sql != j.Span.Text(j.Source) {
			return "", notInSQL("the session's settings, in Spark's dialect")
		}
	} else if j.lacks != "" {
		return "", notInSQL(j.lacks)
	}
	if w.made == nil {
		w.made = map[string]engine.Entry{}
	}
	var text strings.Builder
	entries = slices.DeleteFunc(entries, func(entry engine.Entry) bool { return w.made[strings.ToLower(entry.Name)] == entry })
	for _, entry := range entries {
		if entry.Table != nil && entry.Table.Len() > maxScriptRows {
			return "", diag.Limitf(diag.Span{}, "The table %s has more than %d rows, which is too many to write out.", entry.Name, maxScriptRows)
		}
		if old, exists := w.made[strings.ToLower(entry.Name)]; exists {
			text.WriteString(map[bool]string{true: "DROP VIEW ", false: "DROP TABLE "}[old.Table == nil] + w.dialect.syntax().Identifier(old.Name) + ";\n")
		}
		w.made[strings.ToLower(entry.Name)] = entry
	}
	if !isSpark {
		return text.String() + script(entries, query), nil
	}
	for _, entry := range entries {
		if err := writeSparkTable(&text, j.catalog, entry); err != nil {
			return "", err
		}
	}
	return text.String() + query + ";\n", nil
}

func writeSparkTable(text *strings.Builder, catalog engine.Catalog, entry engine.Entry) error {
	name := syntax.Spark.Identifier(entry.Name)
	if entry.Table == nil {
		return notInSQL("the view " + name + " into Spark's dialect")
	}
	all := "SELECT * FROM " + name
	statement, err := engine.Prepare(catalog, all, diag.Span{End: len(all)}, engine.Options{Dialect: syntax.Spark})
	if err != nil {
		return Unplaced(err)
	}
	fields := statement.Schema()
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = syntax.Spark.Identifier(field.Name) + " " + field.Type.AllNullable().SQL()
	}
	text.WriteString("CREATE TABLE " + name + " (" + strings.Join(parts, ", ") + ");\n")
	lines := make([]string, entry.Table.Len())
	for row := range lines {
		for i, column := range entry.Table.Columns {
			parts[i] = sparkLiteral(column, row, fields[i].Type)
		}
		lines[row] = "  (" + strings.Join(parts, ", ") + ")"
	}
	if len(lines) > 0 {
		text.WriteString("INSERT INTO " + name + " VALUES\n" + strings.Join(lines, ",\n") + ";\n")
	}
	return nil
}

// sparkLiteral is literal in Spark's dialect.
func sparkLiteral(c *table.Column, row int, t spark.Type) string {
	var parts []string
	switch {
	case c.IsNull(row):
		return "NULL"
	case c.Type().IsExact(), t.Kind == table.Boolean:
		return c.String(row)
	case t.Kind == table.Varchar:
		return syntax.Spark.Text(c.String(row))
	case t.Kind == table.Interval:
		return spark.Text(c, row, t)
	case t.Kind == table.List:
		for lists, item := c.Lists(), c.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			parts = append(parts, sparkLiteral(lists.Items, int(item), t.Item()))
		}
		return "array(" + strings.Join(parts, ", ") + ")"
	case t.Kind == table.Struct:
		for i, field := range t.Fields {
			parts = append(parts, syntax.Spark.Text(field.Name), sparkLiteral(c.Fields()[i], row, field.Type))
		}
		return "named_struct(" + strings.Join(parts, ", ") + ")"
	}
	return "CAST(" + syntax.Spark.Text(spark.Text(c, row, t)) + " AS " + t.SQL() + ")"
}
