package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Definition is the statement that creates a view, or a table without its rows.
func Definition(entry engine.Entry) string {
	if entry.SQL != "" {
		return entry.SQL
	}
	columns := make([]string, len(entry.Table.Columns))
	for i, column := range entry.Table.Columns {
		columns[i] = syntax.QuoteName(entry.Table.Names[i]) + " " + column.Type().String()
	}
	return "CREATE TABLE " + syntax.QuoteName(entry.Name) + " (" + strings.Join(columns, ", ") + ")"
}

// needed lists the tables and views that sql may use, directly or through their definitions.
func needed(catalog engine.Catalog, sql string) []engine.Entry {
	all, used := catalog.Entries(), map[string]bool{}
	var visit func(sql string)
	visit = func(sql string) {
		for _, word := range wordsOf(sql) {
			if entry, found := catalog.Lookup(strings.ReplaceAll(word, `""`, `"`)); found && !used[entry.Name] {
				used[entry.Name] = true
				visit(entry.SQL)
			}
		}
	}
	visit(sql)
	return slices.DeleteFunc(slices.Clone(all), func(entry engine.Entry) bool { return !used[entry.Name] })
}

// script writes the statements that make some entries, tables first, and then sql.
func script(entries []engine.Entry, sql string) string {
	var tables, views strings.Builder
	for _, entry := range entries {
		if entry.Table == nil {
			views.WriteString(Definition(entry) + ";\n")
		} else {
			tables.WriteString(Definition(entry) + ";\n" + insert(entry.Name, entry.Table))
		}
	}
	return tables.String() + views.String() + sql + ";\n"
}

func insert(name string, t *table.Table) string {
	if t.Len() == 0 {
		return ""
	}
	lines := make([]string, t.Len())
	for row := range lines {
		lines[row] = "  (" + strings.Join(literals(t.Columns, row), ", ") + ")"
	}
	return "INSERT INTO " + syntax.QuoteName(name) + " VALUES\n" + strings.Join(lines, ",\n") + ";\n"
}

func literals(columns []*table.Column, row int) []string {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = literal(column, row)
	}
	return values
}

// literal writes a value as SQL that gives exactly that value.
func literal(c *table.Column, row int) string {
	switch typ := c.Type(); {
	case c.IsNull(row), typ.IsExact() && !c.IsWide(), typ.Kind == table.Boolean:
		return c.String(row)
	case typ.Kind == table.Varchar:
		return strings.ReplaceAll(syntax.QuoteString(c.String(row)), "\x00", "' || chr(0) || '")
	case typ.Kind == table.List:
		var items []string
		for lists, item := c.Lists(), c.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			items = append(items, literal(lists.Items, int(item)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case typ.IsTuple():
		return "row(" + strings.Join(literals(c.Fields(), row), ", ") + ")"
	case typ.Kind == table.Struct:
		fields := literals(c.Fields(), row)
		for i, field := range typ.Fields {
			fields[i] = syntax.QuoteString(field.Name) + ": " + fields[i]
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return syntax.QuoteString(c.String(row)) + "::" + typ.String()
	}
}
