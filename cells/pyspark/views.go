package pyspark

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// view is a temporary view. PySpark cells read its frame; SQL cells read what is exported to the catalog at the end of a cell.
type view struct {
	name     string
	exported engine.Entry // zero until then
	tables   []string     // that were exported for it to read
	order    int
}

var plainName = regexp.MustCompile("^([\\p{L}\\d_]+|`[^`]+`)$")

// tableName reads the name of a table or a view, in the one database that there is.
func (s *Session) tableName(v py.Value) string {
	name := strings.TrimPrefix(text("name", v), "default.")
	if strings.Contains(name, ".") && !plainName.MatchString(name) {
		py.Refuse("databases, as in %s", name)
	}
	if !plainName.MatchString(name) {
		s.fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1321", "Invalid view name: %s.", name).Hintf("Use letters, digits and underscores."))
	}
	return strings.Trim(name, "`")
}

func (s *Session) createView(name string, f *query.Frame, replace bool) {
	key := strings.ToLower(name)
	s.checkView(name, f, s.views[key] != nil && !replace)
	s.dropView(name)
	s.viewsMade++
	s.views[key], s.env.Views[key] = &view{name: name, order: s.viewsMade}, f
}

func (s *Session) checkView(name string, f *query.Frame, isTaken bool) {
	if isTaken {
		s.fail(spark.Analysis.Errorf("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "Cannot create the temporary view `%s` because it already exists.", name).
			Hintf("Write createOrReplaceTempView."))
	}
	seen := map[string]bool{}
	for _, column := range f.Names() {
		if seen[strings.ToLower(column)] {
			s.fail(spark.Analysis.Errorf("COLUMN_ALREADY_EXISTS", "The column `%s` already exists. Choose another name or rename the existing column.", strings.ToLower(column)))
		}
		seen[strings.ToLower(column)] = true
	}
}

// dropView reports whether there was such a view.
func (s *Session) dropView(name string) bool {
	key := strings.ToLower(name)
	v, ok := s.views[key]
	if ok {
		s.withdraw(v)
		delete(s.views, key)
		delete(s.env.Views, key)
	}
	return ok
}

// withdraw takes a view's export out of the catalog.
func (s *Session) withdraw(v *view) {
	if v.exported != (engine.Entry{}) {
		for _, name := range append(v.tables, v.name) {
			s.env.Catalog = s.env.Catalog.Without(name)
		}
		v.exported, v.tables, s.viewsChanged = engine.Entry{}, nil, true
	}
}

// forgetChangedViews leaves to the catalog the views that a SQL cell has replaced, filled or dropped.
func (s *Session) forgetChangedViews() {
	for key, v := range s.views {
		if entry, _ := s.env.Catalog.Lookup(v.name); entry != v.exported {
			delete(s.views, key)
			delete(s.env.Views, key)
		}
	}
}

// exportViews puts the views in the catalog. If one is new, all are written again, since it may hide a table that another reads.
func (s *Session) exportViews() {
	views := slices.SortedFunc(maps.Values(s.views), func(a, b *view) int { return a.order - b.order })
	if !s.viewsChanged && !slices.ContainsFunc(views, func(v *view) bool { return v.exported == engine.Entry{} }) {
		return
	}
	for _, v := range views {
		s.withdraw(v)
		s.env.Catalog = s.env.Catalog.Without(v.name)
	}
	for _, v := range views {
		f := s.env.Views[strings.ToLower(v.name)]
		if s.cell.Cluster != nil && s.readsCluster(s.env.Print(s.ctx, f, "")) {
			continue // SQL cells do not see it
		}
		if f.Rows() != nil {
			s.env.Catalog = s.env.Catalog.WithTypes(v.name, f.Rows(), f.Types())
		} else {
			printed := s.env.Print(s.ctx, f, v.name+"_data")
			v.tables = printed.Added
			s.execute(printed, "CREATE VIEW "+syntax.Spark.Identifier(v.name)+" AS\n"+printed.SQL, nil)
		}
		v.exported, _ = s.env.Catalog.Lookup(v.name)
	}
	s.viewsChanged = false
}

// frameWriter is a DataFrameWriter.
type frameWriter struct {
	frame *query.Frame
	mode  string
}

var frameWriterType = &py.Type{Name: "DataFrameWriter", Module: "pyspark.sql.readwriter", Lacks: "csv jdbc json orc parquet save text xml"}

func (*frameWriter) Type() *py.Type { return frameWriterType }

func (s *Session) setMode(w *frameWriter, a []py.Value) py.Value {
	if a[0] != nil {
		w.mode = strings.ToLower(text("saveMode", a[0]))
	}
	if !slices.Contains(strings.Fields("overwrite append ignore error errorifexists default"), w.mode) {
		s.fail(spark.Analysis.Errorf("INVALID_SAVE_MODE", `The specified save mode "%s" is invalid.`, w.mode).Hintf("Write append, overwrite, ignore or error."))
	}
	return w
}

// partitionBy moves the columns to the end, where a partitioned table has them.
func (s *Session) partitionBy(w *frameWriter, a []py.Value) py.Value {
	keys := s.allNamed(a[0])
	w.frame = s.env.Select(w.frame, append(s.env.Drop(w.frame, keys).Refs(), keys...))
	return w
}

func (s *Session) saveAsTable(w *frameWriter, a []py.Value) py.Value {
	name := s.tableName(a[0])
	if s.setMode(w, a[2:]); a[3] != nil {
		s.partitionBy(w, []py.Value{py.Tuple(oneOrMany(a[3]))})
	}
	if s.views[strings.ToLower(name)] != nil {
		py.Refuse("a table with the name of the temporary view %s", name)
	}
	_, exists := s.env.Catalog.Lookup(name)
	switch {
	case exists && w.mode == "append":
		s.insert(name, s.env.Select(w.frame, query.Map(s.env.Table(name).Names(), func(column string) *query.Expr { return s.env.Called(w.frame, column)[0].Ref() })))
	case !exists || w.mode == "overwrite":
		rows := &table.Table{Names: w.frame.Names(), Columns: s.run(w.frame).Columns}
		s.env.Catalog = s.env.Catalog.WithTypes(name, rows, query.Map(w.frame.Types(), spark.Type.AllNullable))
	case w.mode != "ignore":
		s.fail(spark.Analysis.Errorf("TABLE_OR_VIEW_ALREADY_EXISTS", "Cannot create table or view `%s` because it already exists.", name).Hintf(`Write mode("overwrite") or mode("append").`))
	}
	return nil
}

func (s *Session) insert(name string, f *query.Frame) {
	printed := s.env.Print(s.ctx, f, "")
	s.execute(printed, "INSERT INTO "+syntax.Spark.Identifier(name)+" "+printed.SQL, printed.Added)
	s.env.Refresh(name)
}

func defineViews() {
	viewer := func(replace bool) func(*Session, *dataFrame, []py.Value) py.Value {
		return func(s *Session, df *dataFrame, a []py.Value) py.Value {
			s.createView(s.tableName(a[0]), df.frame, replace)
			return nil
		}
	}
	methods[*dataFrame]{"createTempView(name)": viewer(false), "createOrReplaceTempView|registerTempTable(name)": viewer(true)}.addTo(dataFrameType)
	methods[*frameWriter]{
		"mode(saveMode)":     (*Session).setMode,
		"partitionBy(*cols)": (*Session).partitionBy,
		"format|option|options|bucketBy|sortBy|clusterBy(*args, **kwargs)":       func(_ *Session, w *frameWriter, _ []py.Value) py.Value { return w },
		"saveAsTable(name, format=None, mode=None, partitionBy=None, **options)": (*Session).saveAsTable,
		"insertInto(tableName, overwrite=None)": func(s *Session, w *frameWriter, a []py.Value) py.Value {
			if s.in.Truth(a[1]) || w.mode == "overwrite" {
				py.Refuse("insertInto with overwrite; saveAsTable can overwrite")
			}
			s.insert(s.tableName(a[0]), w.frame)
			return nil
		},
	}.addTo(frameWriterType)
	methods[object]{
		"dropTempView(viewName)": func(s *Session, _ object, a []py.Value) py.Value { return s.dropView(s.tableName(a[0])) },
		"tableExists(tableName, dbName=None)": func(s *Session, _ object, a []py.Value) py.Value {
			_, exists := s.env.Catalog.Lookup(s.tableName(a[0]))
			return exists || s.views[strings.ToLower(s.tableName(a[0]))] != nil
		},
		"cacheTable|uncacheTable|refreshTable(tableName, storageLevel=None)": func(s *Session, _ object, a []py.Value) py.Value {
			s.env.Table(s.tableName(a[0]))
			return nil
		},
		"listTables()":      (*Session).listTables,
		"clearCache()":      nothing[object],
		"currentDatabase()": func(*Session, object, []py.Value) py.Value { return "default" },
	}.addTo(catalogType)
}
