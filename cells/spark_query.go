package cells

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file makes a query, and the tables and views that it reads, ready for real Spark.

// shipment gathers a SparkQuery.
type shipment struct {
	*run
	SparkQuery
	asRows []string // the views that go as their rows, since their queries cannot
}

func cannotGo(what string) *diag.Error {
	return &diag.Error{Kind: diag.Unsupported, Code: "untranslatable", Message: "This cannot go to Spark, because of " + what + "."}
}

func (r *run) ship(catalog engine.Catalog, sql string, options engine.Options) (*shipment, error) {
	s := &shipment{run: r, SparkQuery: SparkQuery{Legacy: options.Spark.Legacy}}
	var err error
	s.SQL, err = guarded(func() (string, error) { return s.add(catalog, sql, options, nil) })
	return s, err
}

// add gives a query in Spark's dialect, and adds all that it reads. inside lists the views that it is part of.
func (s *shipment) add(catalog engine.Catalog, sql string, options engine.Options, inside []string) (string, error) {
	if options.Dialect == syntax.DuckDB {
		query, err := s.throughPySpark(catalog, sql)
		if err != nil {
			return "", err
		}
		catalog, sql, options.Spark = query.Catalog, query.SQL, query.Session
	}
	if options.Spark.Legacy != s.Legacy {
		return "", cannotGo("another ANSI mode than the query's")
	}
	names := sparkNames(sql)
	for _, name := range names {
		if function, isOwn := options.Spark.Functions[name]; isOwn {
			return "", cannotGo("the Python function " + phrase.Code(function.Name) + ", which runs only here")
		}
	}
	for _, name := range names {
		entry, found := catalog.Lookup(name)
		if found && !slices.Contains(inside, entry.Name) && !slices.ContainsFunc(s.Relations, func(r SparkRelation) bool { return r.Name == entry.Name }) {
			if err := s.addRelation(catalog, entry, inside); err != nil {
				return "", err
			}
		}
	}
	return sql, nil
}

func (s *shipment) addRelation(catalog engine.Catalog, entry engine.Entry, inside []string) error {
	all := "SELECT * FROM " + syntax.Spark.Identifier(entry.Name)
	statement, err := engine.Prepare(catalog, all, diag.Span{End: len(all)}, engine.Options{Dialect: syntax.Spark})
	if err != nil {
		return nil //nolint:nilerr // a view that no longer binds: if the query does read it, Spark says that it is missing
	}
	relation := SparkRelation{Name: entry.Name, Fields: statement.Schema(), Table: entry.Table}
	if entry.Table == nil {
		sql, options := catalog.ViewQuery(entry.Name)
		if relation.SQL, err = s.add(catalog, sql, options, append(slices.Clip(inside), entry.Name)); err != nil {
			result, err := statement.Run(s.ctx)
			if err != nil {
				return Unplaced(err)
			}
			relation.Table, s.asRows = result.Table, append(s.asRows, phrase.Code(entry.Name))
		} else if options.Dialect == syntax.DuckDB {
			relation.SQL = withTypes(relation.SQL, relation.Fields)
		}
	}
	s.Relations = append(s.Relations, relation)
	return nil
}

// withTypes gives the numbers of a translated view the types that they have here, which the query that reads them builds on.
func withTypes(sql string, fields []spark.Field) string {
	names, values := make([]string, len(fields)), make([]string, len(fields))
	for i, field := range fields {
		names[i] = "c" + strconv.Itoa(i)
		if values[i] = names[i]; field.Type.IsNumeric() || field.Type.Kind == table.List && field.Type.Item().IsNumeric() {
			values[i] = "CAST(" + names[i] + " AS " + field.Type.SQL() + ")"
		}
	}
	return "SELECT " + strings.Join(values, ", ") + " FROM (" + sql + ") AS v(" + strings.Join(names, ", ") + ")"
}

// sparkNames lists the keywords and names of a statement in Spark's dialect, in lower case.
func sparkNames(sql string) (names []string) {
	for _, token := range syntax.Spark.Tokens(sql) {
		switch text := strings.ToLower(token.Span.Text(sql)); token.Kind {
		case syntax.WordToken:
			names = append(names, text)
		case syntax.QuotedNameToken:
			names = append(names, strings.ReplaceAll(strings.TrimSuffix(text[1:], "`"), "``", "`"))
		default:
		}
	}
	return names
}

// throughPySpark translates a query in DuckDB's dialect to PySpark, whose one action is Spark SQL.
func (r *run) throughPySpark(catalog engine.Catalog, sql string) (query pyspark.Query, err error) {
	program, err := translate.Query(r.ctx, catalog, sql, diag.Span{End: len(sql)}, syntax.DuckDB)
	if err != nil {
		failure := *explain(r.ctx, Unplaced(err))
		failure.Message = strings.Replace(failure.Message, "no PySpark translation", "no Spark translation", 1)
		return query, &failure
	}
	python := pyspark.New(r.ctx, func(action pyspark.Query) (*table.Table, error) {
		query = action
		return nil, errors.New("only the text is wanted")
	})
	defer python.Close()
	if _, err := python.Run(pyspark.Cell{Source: program, Catalog: catalog, Stdout: &strings.Builder{}, Notebook: true}); query.SQL == "" {
		return query, cannotGo("a step that Spark would refuse").Hintf("%s", explain(r.ctx, cmp.Or(err, errors.ErrUnsupported)).Message)
	}
	return query, nil
}

// hasVector reports whether some column is a vector of pyspark.ml, which is an array here and an object of Spark's own there.
func hasVector(fields []spark.Field) bool {
	return slices.ContainsFunc(fields, func(f spark.Field) bool { return f.Type.Vector || hasVector(f.Type.Fields) })
}
