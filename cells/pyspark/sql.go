package pyspark

import (
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// sql is spark.sql.
func (s *Session) sql(_ *sparkSession, a []py.Value) py.Value {
	source, frames := s.formatted(text("sqlQuery", a[0]), a[2].(*py.Dict))
	if a[1] != nil {
		source = s.withArguments(source, a[1])
	}
	if result := s.command(source); result != nil {
		return result
	}
	source, isGlobal := withoutGlobal(source)
	source = s.withoutPivots(s.reach(s.withGlobalViews(source, frames), frames), frames)
	s.spark.sql = source
	defer func() { s.spark.sql = "" }()
	switch tree := s.env.Statement(source).(type) {
	case *syntax.Query:
		return &dataFrame{frame: s.env.SQL(source, tree, frames)}
	case *syntax.CreateView:
		if _, exists := pick(isGlobal, s.globalViews, s.env.Views)[strings.ToLower(tree.Name.Text)]; !exists || !tree.IfNotExists {
			f := s.env.SQL(source, tree.Query, frames)
			if tree.Aliases != nil {
				f = s.toDF(f, []py.Value{py.Tuple(query.Map(tree.Aliases, func(name syntax.Name) py.Value { return name.Text }))})
			}
			pick(isGlobal, s.createGlobalView, s.createView)(tree.Name.Text, f, tree.OrReplace)
		}
	case *syntax.CreateTable:
		s.change(source, tree, tree.Query, frames)
	case *syntax.Insert:
		s.change(source, tree, tree.Query, frames)
		s.env.Refresh(tree.Table.Text)
	case *syntax.Drop:
		if !s.dropView(tree.Name.Text) {
			s.change(source, tree, nil, nil)
		}
	}
	return done
}

// done is what a statement that is no query gives. Spark's has no columns, which a frame here must have.
var done = object{doneType}

var doneType = &py.Type{Name: "DataFrame", Lacks: "*"}

func defineDone() {
	methods[object]{
		"collect()": func(*Session, object, []py.Value) py.Value { return &py.List{} },
		"show(n=20, truncate=True)": func(s *Session, _ object, _ []py.Value) py.Value {
			s.in.Print(value.Show(&table.Table{}, nil, 0, 0, false))
			return nil
		},
	}.addTo(doneType)
}

// change has the engine run a statement that changes the catalog. Its query, if it has one, may read temporary views.
func (s *Session) change(source string, tree syntax.Statement, rows *syntax.Query, frames map[string]*query.Frame) {
	if rows == nil || isValues(rows) {
		s.execute(query.Printed{Catalog: s.env.Catalog, Session: s.env.Session}, tree.Pos().Text(source), nil)
		return
	}
	printed := s.env.Print(s.ctx, s.env.SQL(source, rows, frames), "")
	s.execute(printed, syntax.Splice(source, tree.Pos(), []syntax.Edit{{Span: rows.Span, Text: printed.SQL}}), printed.Added)
}

func isValues(q *syntax.Query) bool {
	_, ok := q.Body.(*syntax.Values)
	return ok
}

// execute runs a statement, and takes the catalog that it gives without the tables that were only lent to it.
func (s *Session) execute(in query.Printed, sql string, lent []string) {
	if s.readsCluster(in) {
		py.Refuse("storing rows that come from a table of the cluster")
	}
	statement, err := engine.Prepare(in.Catalog, sql, diag.Span{End: len(sql)}, engine.Options{Dialect: syntax.Spark, Spark: in.Session})
	var result *engine.Result
	if err == nil {
		result, err = statement.Run(s.ctx)
	}
	if err != nil {
		s.fail(diag.Move(diag.Span{}, err))
	}
	s.env.Catalog = result.Catalog
	for _, name := range lent {
		s.env.Catalog = s.env.Catalog.Without(name)
	}
}

// formatted fills in each {name}, and gives the DataFrames among them by the names that stand for them.
func (s *Session) formatted(source string, values *py.Dict) (string, map[string]*query.Frame) {
	if values.Len() == 0 {
		return source, map[string]*query.Frame{}
	}
	frames, args := map[string]*query.Frame{}, py.Args{}
	for key, v := range values.All() {
		name := key.(string)
		switch given := v.(type) {
		case *dataFrame:
			table := name
			for _, taken := s.env.Catalog.Lookup(table); taken || s.env.Views[strings.ToLower(table)] != nil; _, taken = s.env.Catalog.Lookup(table) {
				table += "_df"
			}
			frames[strings.ToLower(table)], v = given.frame, &tableName{syntax.Spark.Identifier(table), given.frame}
		case *column:
			if given.expr.Kind != query.Name && given.expr.Kind != query.Ref {
				value.Raise(value.ValueError.Errorf("VALUE_NOT_PLAIN_COLUMN_REFERENCE", "Value `%s` should be a plain column reference such as `df.col` or `col('column')`.", name))
			}
			v = syntax.Spark.Identifier(given.expr.String())
		case string:
			v = syntax.Spark.Text(given)
		}
		args.Kw = append(args.Kw, py.Keyword{Name: name, Value: v})
	}
	return s.in.CallArgs(s.in.Attr(source, "format"), args).(string), frames
}

// tableName is a DataFrame as str.format sees it: {df} is a table, and {df.x} and {df[x]} are its columns.
type tableName struct {
	sql   string
	frame *query.Frame
}

var tableNameType = &py.Type{Name: "DataFrame"}

func (*tableName) Type() *py.Type          { return tableNameType }
func (t *tableName) Str(*py.Interp) string { return t.sql }

func (t *tableName) Item(in *py.Interp, key py.Value) py.Value {
	return t.sql + "." + syntax.Spark.Identifier(session(in).env.Col(t.frame, in.Str(key)).String())
}

func (t *tableName) Attr(in *py.Interp, name string) (py.Value, bool) { return t.Item(in, name), true }

// withArguments writes a literal in place of each :name or ?.
func (s *Session) withArguments(source string, args py.Value) string {
	list, isList := py.AsSequence(args)
	var edits []syntax.Edit
	tokens := syntax.Spark.Tokens(source)
	for i, token := range tokens {
		var v py.Value
		var found bool
		span := token.Span
		switch word := span.Text(source); {
		case token.Kind != syntax.SymbolToken:
			continue
		case strings.HasSuffix(word, "?") && isList:
			if found = len(edits) < len(list); found {
				v = list[len(edits)]
			}
		case strings.HasSuffix(word, ":") && word != "::" && !isList && i+1 < len(tokens) && tokens[i+1].Span.Start == span.End:
			v, found = dictOf("args", args).Get(s.in, tokens[i+1].Span.Text(source))
			span.End = tokens[i+1].Span.End
		default:
			continue
		}
		if span.Start = token.Span.End - 1; !found {
			s.fail(spark.Analysis.Errorf("UNBOUND_SQL_PARAMETER", "Found the unbound parameter: %s.", span.Text(source)).Hintf("Give its value in args."))
		}
		if isColumn(v) {
			py.Refuse("a Column among the args of spark.sql")
		}
		edits = append(edits, syntax.Edit{Span: span, Text: pick(strings.HasSuffix(source[:span.Start], " "), "", " ") + value.SQL(s.in, v)})
	}
	return syntax.Splice(source, diag.Span{End: len(source)}, edits)
}
