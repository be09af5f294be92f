package pyspark

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// File is a file that has been loaded as a table. These are all that spark.read can reach.
type File struct {
	Name     string // without its folder; may be empty
	Table    string
	Format   string // csv, json, parquet or xlsx
	Nameless bool   // no line named its columns
	Rows     *table.Table
}

// frameReader is a DataFrameReader.
type frameReader struct {
	format  string
	schema  py.Value
	options map[string]string // by name in lower case
}

var frameReaderType = &py.Type{Name: "DataFrameReader", Module: "pyspark.sql.readwriter", Lacks: "jdbc orc text xml"}

func (*frameReader) Type() *py.Type { return frameReaderType }

// settledOptions describe how a file is written, which was settled when it was loaded.
var settledOptions = strings.Fields("header inferschema sep delimiter encoding charset multiline quote escape linesep mergeschema dateformat timestampformat samplingratio")

func (s *Session) setOption(r *frameReader, key string, v py.Value) {
	if v == nil {
		return
	}
	if !slices.Contains(settledOptions, strings.ToLower(key)) {
		py.Refuse("the read option %s; a file is read once, when it is loaded", key)
	}
	r.options[strings.ToLower(key)] = strings.ToLower(s.in.Str(v))
}

func (s *Session) setOptions(r *frameReader, options py.Value) {
	for key, v := range dictOf("options", options).All() {
		s.setOption(r, text("key", key), v)
	}
}

// loadedFile finds a file by its name, in whatever folder, or by its table's.
func (s *Session) loadedFile(written string) File {
	name := path.Base(strings.ReplaceAll(written, `\`, "/"))
	known := map[string]File{}
	for _, file := range s.cell.Files {
		known[file.Table] = file
	}
	for _, file := range s.cell.Files {
		if file.Name == "" {
			continue
		}
		if twin, taken := known[file.Name]; taken && file.Name == name && twin.Table != file.Table {
			py.Refuse("reading %s, which is loaded as both %s and %s; name one of those instead", name, twin.Table, file.Table)
		}
		known[file.Name] = file
	}
	file, ok := known[name]
	if !ok {
		s.fail(spark.Analysis.Errorf("PATH_NOT_FOUND", "Path does not exist: %s.", written).
			Hintf("Only loaded files can be read: upload it, or add --table NAME=FILE.").Suggest(name, slices.Sorted(maps.Keys(known))))
	}
	return file
}

func (s *Session) readFile(r *frameReader, paths, schema py.Value) py.Value {
	all := oneOrMany(paths)
	if len(all) != 1 {
		py.Refuse("reading %d paths at once; read each, and join them with unionByName", len(all))
	}
	file := s.loadedFile(text("path", all[0]))
	switch header := r.options["header"] == "true"; {
	case r.format != file.Format && (file.Format != "xlsx" || !strings.Contains(r.format, "excel")):
		py.Refuse("reading a file of the format %s as %s; write spark.table(%q)", file.Format, r.format, file.Table)
	case r.format == "csv" && !header && !file.Nameless:
		py.Refuse("reading the names of the columns as a row; write header=True")
	case r.format == "csv" && header && file.Nameless:
		py.Refuse("header=True for a file that was loaded with no header")
	}
	frame := s.env.Loaded(file.Table, file.Rows)
	if schema = pick(schema != nil, schema, r.schema); schema != nil {
		return &dataFrame{frame: s.conformed(frame, value.AsType("schema", schema), r.format == "csv")}
	}
	isTyped := func(column *table.Column) bool { return column.Type().Kind != table.Varchar }
	if r.format == "csv" && r.options["inferschema"] != "true" && slices.ContainsFunc(file.Rows.Columns, isTyped) {
		py.Refuse("reading every column as a string, as Spark would here; write inferSchema=True, or give a schema")
	}
	if file.Nameless {
		columns := frame.Refs()
		for i, column := range columns {
			columns[i] = column.As(fmt.Sprint("_c", i))
		}
		frame = s.env.Select(frame, columns)
	}
	return &dataFrame{frame: frame}
}

// conformed gives a frame a schema. As in Spark, a value that does not fit, or a column that the file lacks, is NULL.
func (s *Session) conformed(frame *query.Frame, schema spark.Type, byPosition bool) *query.Frame {
	if schema.Kind != table.Struct {
		py.Raise(py.TypeError, "schema should be StructType or string")
	}
	var columns []*query.Expr
	for i, field := range schema.Fields {
		if !byPosition {
			i = slices.IndexFunc(frame.Names(), func(name string) bool { return strings.EqualFold(name, field.Name) })
		}
		source := query.Literal("NULL")
		if i >= 0 && i < len(frame.Columns) {
			source = frame.Columns[i].Ref()
		}
		columns = append(columns, query.Template("try_cast", "TRY_CAST(§ AS "+castType(value.DataTypeOf(field.Type))+")", source).As(field.Name))
	}
	return s.env.Select(frame, columns)
}

func defineReader() {
	reading := func(format string) func(*Session, *frameReader, []py.Value) py.Value {
		return func(s *Session, r *frameReader, a []py.Value) py.Value {
			r.format = format
			s.setOptions(r, a[2])
			return s.readFile(r, a[0], a[1])
		}
	}
	methods[*frameReader]{
		"csv(path, schema=None, **options)":  reading("csv"),
		"json(path, schema=None, **options)": reading("json"),
		"parquet(*paths, **options)": func(s *Session, r *frameReader, a []py.Value) py.Value {
			return reading("parquet")(s, r, []py.Value{a[0], nil, a[1]})
		},
		"load(path=None, format=None, schema=None, **options)": func(s *Session, r *frameReader, a []py.Value) py.Value {
			return reading(strings.ToLower(text("format", pick[py.Value](a[1] != nil, a[1], r.format))))(s, r, []py.Value{a[0], a[2], a[3]})
		},
		"format(source)": func(_ *Session, r *frameReader, a []py.Value) py.Value {
			r.format = text("source", a[0])
			return r
		},
		"schema(schema)": func(_ *Session, r *frameReader, a []py.Value) py.Value {
			r.schema = a[0]
			return r
		},
		"option(key, value)": func(s *Session, r *frameReader, a []py.Value) py.Value {
			s.setOption(r, text("key", a[0]), a[1])
			return r
		},
		"options(**options)": func(s *Session, r *frameReader, a []py.Value) py.Value {
			s.setOptions(r, a[0])
			return r
		},
		"table(tableName)": func(s *Session, _ *frameReader, a []py.Value) py.Value {
			return &dataFrame{frame: s.tableOrGlobal(a[0])}
		},
	}.addTo(frameReaderType)
}
