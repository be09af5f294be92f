package translate

import (
	"context"
	_ "embed" // for Session
	"encoding/base64"
	"fmt"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells/download"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file writes pieces of a notebook for real Spark. Each runs after Session, and keeps its variables to itself.

// Session is the Python that starts such a notebook.
//
//go:embed session.py
var Session string

//go:embed files.py
var serveFiles string

// File is a name under which spark.read finds a table.
type File struct {
	Name, Table     string
	IsCSV, HasNames bool
}

// ServeFiles has spark.read give tables, typed as they are here, in place of files that the other machine lacks.
func ServeFiles(files []File) string {
	rows := mapped(files, func(f File) string {
		return indent + "(" + list(quote(f.Name), quote(f.Table), truths[f.IsCSV], truths[f.HasNames]) + "),\n"
	})
	return serveFiles + "\n\n_serve_files([\n" + strings.Join(rows, "") + "])\n"
}

// maxSpelt is how many values of a table are spelt out. More travel as Parquet.
const maxSpelt = 5000

// Scoped runs code in a function, so that its variables leave the notebook's own alone.
func Scoped(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		if line != "\n" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return "def _step():\n" + out.String() + "\n\n_step()\n"
}

// Comment writes any text as comment lines.
func Comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ").Replace(text)) {
		out.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return out.String()
}

// SparkQuery shows a query that is in Spark's dialect.
func SparkQuery(sql string) string {
	literal := quote(sql)
	if !strings.Contains(sql, `"""`) && !strings.ContainsFunc(sql, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }) {
		literal = `r"""` + "\n" + sql + "\n" + `"""`
	}
	return "spark.sql(" + literal + ").show()\n"
}

// DropTable takes away a table or a view.
func DropTable(name string) string { return "spark.catalog.dropTempView(" + quote(name) + ")\n" }

// AddTable makes a table of the given rows.
func AddTable(name string, data *table.Table) (string, error) {
	code, err := resultOf(data)
	return Scoped(code + addResult(name)), err
}

// ShowRows shows the given rows.
func ShowRows(data *table.Table) (string, error) {
	code, err := resultOf(data)
	return Scoped(code + "result.show()\n"), err
}

// Create translates the statement at span, which makes the table or the view with a name.
func Create(ctx context.Context, catalog engine.Catalog, source string, span diag.Span, dialect syntax.Dialect, name string) (_ string, err error) {
	defer diag.Catch(&err)
	source = source[:span.End] + "\n;"
	all := "SELECT * FROM " + dialect.Identifier(name)
	t := newTranslator(ctx, catalog, source+all, dialect)
	t.statement(span)
	t.statement(diag.Span{Start: len(source), End: len(t.source)})
	t.statements = t.statements[:len(t.statements)-1] // its show()
	return Scoped(t.text(false) + addResult(name)), nil
}

func addResult(name string) string { return "_add_table(" + quote(name) + ", result)\n" }

// resultOf gives the variable result a table's rows.
func resultOf(data *table.Table) (string, error) {
	held, fields := &table.Table{Names: data.Names}, make([]string, len(data.Columns))
	for i, column := range data.Columns {
		name, err := attempted(func() string { return typeName(column.Type(), diag.Span{}) })
		if err != nil { // Spark has no such type
			column, name = asText(column), "string"
		}
		held.Columns, fields[i] = append(held.Columns, column), syntax.Spark.Identifier(data.Names[i])+" "+name
	}
	if held.Len()*len(fields) <= maxSpelt {
		if code, err := attempted(func() string { return spelt(held, list(fields...)) }); err == nil {
			return code, nil
		}
	}
	held.Names = make([]string, len(fields)) // so that they are numbered: Spark cannot read every name from a file
	file, err := download.Parquet(held)
	return fmt.Sprintf("result = _from_parquet(%s, %q)\n", quote(list(fields...)), base64.StdEncoding.EncodeToString(file)), err
}

func spelt(data *table.Table, schema string) string {
	rows := make([]string, data.Len())
	for row := range rows {
		rows[row] = tuple(data.Columns, row, diag.Span{})
	}
	p := program{statements: []statement{{"result", "spark.createDataFrame([" + list(rows...) + "], " + quote(schema) + ")"}}}
	return p.text(false)
}

func attempted(write func() string) (_ string, err error) {
	defer diag.Catch(&err)
	return write(), nil
}

func asText(c *table.Column) *table.Column {
	texts := make([]string, c.Len())
	for row := range texts {
		texts[row] = c.String(row)
	}
	return table.New(table.Varchar.Type(), texts, c.Nulls())
}
