package pyspark

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// dataFrame is a DataFrame.
type dataFrame struct {
	frame  *query.Frame
	cached bool
}

var dataFrameType = &py.Type{Name: "DataFrame", Module: "pyspark.sql.classic.dataframe", Open: true, Lacks: strings.Join(strings.Fields(`
	asTable dropDuplicatesWithinWatermark executionInfo exists foreach
	foreachPartition freqItems groupingSets inputFiles isLocal lateralJoin mapInArrow mapInPandas mergeInto metadataColumn observe pandas_api plot
	repartitionById sameSemantics scalar semanticHash storageLevel to toArrow toPandas transpose withMetadata
	withWatermark writeStream writeTo`), " ")}

func (*dataFrame) Type() *py.Type { return dataFrameType }

func (df *dataFrame) Repr(in *py.Interp) string {
	if s := session(in); strings.EqualFold(s.conf[eagerKey], "true") {
		return strings.TrimSuffix(value.Show(s.runFirst(df.frame, defaultRows+1), df.frame.Fields(), defaultRows, defaultLength, false), "\n")
	}
	return "DataFrame[" + strings.Join(query.Map(df.frame.Fields(), func(f spark.Field) string { return f.Name + ": " + f.Type.String() }), ", ") + "]"
}

func frameOf(argument string, v py.Value) *query.Frame {
	df, ok := v.(*dataFrame)
	if !ok {
		value.WrongType("NOT_DATAFRAME", argument, "a DataFrame", v, "")
	}
	return df.frame
}

var properties = map[string]func(s *Session, df *dataFrame) py.Value{
	"columns": func(_ *Session, df *dataFrame) py.Value { return py.NewList(df.frame.Names()) },
	"schema":  func(_ *Session, df *dataFrame) py.Value { return &value.Schema{Fields: df.frame.Fields()} },
	"dtypes": func(_ *Session, df *dataFrame) py.Value {
		return py.NewList(query.Map(df.frame.Fields(), func(f spark.Field) py.Tuple { return py.Tuple{f.Name, f.Type.String()} }))
	},
	"na":    func(_ *Session, df *dataFrame) py.Value { return &facet{naType, df} },
	"stat":  func(_ *Session, df *dataFrame) py.Value { return &facet{statType, df} },
	"write": func(_ *Session, df *dataFrame) py.Value { return &frameWriter{frame: df.frame, mode: "error"} },
	"rdd": func(s *Session, df *dataFrame) py.Value {
		return s.rowsOf(df.frame)
	},
	"sparkSession": func(s *Session, _ *dataFrame) py.Value { return s.spark },
	"is_cached":    func(_ *Session, df *dataFrame) py.Value { return df.cached },
	"isStreaming":  func(*Session, *dataFrame) py.Value { return false },
}

func (df *dataFrame) Attr(in *py.Interp, name string) (py.Value, bool) {
	s := session(in)
	if property, ok := properties[name]; ok {
		return property(s, df), true
	}
	if strings.HasPrefix(name, "__") || name == "_jdf" || lacks(dataFrameType, name) {
		return nil, false
	}
	if !slices.Contains(df.frame.Names(), name) {
		value.NoAttribute(name, df.frame.Names())
	}
	return s.column(s.env.Col(df.frame, name)), true
}

func (df *dataFrame) Item(in *py.Interp, key py.Value) py.Value {
	s := session(in)
	switch key := key.(type) {
	case string:
		return s.column(s.env.Col(df.frame, key))
	case int:
		return s.column(s.env.Col(df.frame, query.Quote(df.frame.Columns[py.Index(key, len(df.frame.Columns), "list", "list index")].Name)))
	case *column:
		return &dataFrame{frame: s.env.Filter(df.frame, key.expr)}
	case *py.List, py.Tuple:
		return &dataFrame{frame: s.env.Select(df.frame, s.allNamed(key))}
	}
	return value.WrongType("NOT_COLUMN_OR_FLOAT_OR_INT_OR_LIST_OR_STR", "item", "a column, float, integer, list or string", key, "For the first rows, write limit(n).")
}

// facet is df.na or df.stat, whose methods are the DataFrame's own under other names.
type facet struct {
	class *py.Type
	df    *dataFrame
}

var (
	naType   = &py.Type{Name: "DataFrameNaFunctions"}
	statType = &py.Type{Name: "DataFrameStatFunctions", Lacks: "freqItems"}

	facetMethods = map[*py.Type]map[string]string{
		naType:   {"fill": "fillna", "drop": "dropna", "replace": "replace"},
		statType: {"approxQuantile": "approxQuantile", "corr": "corr", "cov": "cov", "crosstab": "crosstab", "sampleBy": "sampleBy"},
	}
)

func (f *facet) Type() *py.Type { return f.class }

func (f *facet) Attr(in *py.Interp, name string) (py.Value, bool) {
	if method, ok := facetMethods[f.class][name]; ok {
		return in.Attr(f.df, method), true
	}
	return nil, false
}

// steps declares the methods that make one DataFrame of another.
type steps map[string]func(s *Session, f *query.Frame, a []py.Value) *query.Frame

func (all steps) add() {
	for declaration, step := range all {
		methods[*dataFrame]{declaration: func(s *Session, df *dataFrame, a []py.Value) py.Value {
			s.in.Spend(len(df.frame.Columns))
			return &dataFrame{frame: step(s, df.frame, a)}
		}}.addTo(dataFrameType)
	}
}

func defineDataFrame() {
	same := func(_ *Session, f *query.Frame, _ []py.Value) *query.Frame { return f }
	caching := func(cached bool) func(*Session, *dataFrame, []py.Value) py.Value {
		return func(_ *Session, df *dataFrame, _ []py.Value) py.Value { df.cached = cached; return df }
	}
	methods[*dataFrame]{
		"cache()": caching(true), "persist(storageLevel=None)": caching(true), "unpersist(blocking=False)": caching(false),
		"colRegex(colName)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			return s.column(s.env.Matching(df.frame, text("colName", a[0])))
		},
		"transform(func, *args, **kwargs)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			args := py.Args{Pos: append([]py.Value{df}, a[1].(py.Tuple)...)}
			for name, v := range a[2].(*py.Dict).All() {
				args.Kw = append(args.Kw, py.Keyword{Name: name.(string), Value: v})
			}
			result := s.in.CallArgs(a[0], args)
			if py.TypeOf(result) != dataFrameType {
				py.Raise(py.AssertionError, "Func returned an instance of type [%s], should have been DataFrame.", s.in.Repr(py.TypeOf(result)))
			}
			return result
		},
	}.addTo(dataFrameType)
	steps{
		"select(*cols)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame { return s.env.Select(f, s.allNamed(a[0])) },
		"selectExpr(*expr)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Select(f, query.Map(texts("expr", spread(a[0])), s.env.Parse))
		},
		"withColumn(colName, col)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.WithColumns(f, []*query.Expr{onlyColumn("col", a[1]).As(text("colName", a[0]))})
		},
		"withColumns(colsMap)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			var added []*query.Expr
			for name, c := range dictOf("colsMap", a[0]).All() {
				added = append(added, s.named(c).As(text("colName", name)))
			}
			return s.env.WithColumns(f, added)
		},
		"withColumnRenamed(existing, new)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame { return s.rename(f, a[0], a[1]) },
		"withColumnsRenamed(colsMap)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			for old, name := range dictOf("colsMap", a[0]).All() {
				f = s.rename(f, old, name)
			}
			return f
		},
		"toDF(*cols)":             (*Session).toDF,
		"drop(*cols)":             (*Session).drop,
		"filter|where(condition)": (*Session).filter,
		"alias(alias)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Alias(f, text("alias", a[0]))
		},
		"limit(num)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame { return s.env.Limit(f, whole("num", a[0])) },
		"offset(num)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Offset(f, whole("num", a[0]))
		},
		"distinct()":  func(s *Session, f *query.Frame, _ []py.Value) *query.Frame { return s.env.Dedupe(f, f.Columns) },
		"agg(*exprs)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame { return s.agg(&grouped{frame: f}, a) },
		"orderBy|sort(*cols, **kwargs)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Sort(f, s.sortKeys(f, a), false)
		},
		"sortWithinPartitions(*cols, **kwargs)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Sort(f, s.sortKeys(f, a), true)
		},
		"dropDuplicates|drop_duplicates(subset=None)": (*Session).dropDuplicates,
		"repartition(numPartitions, *cols)":           repartitioner("repartition"),
		"repartitionByRange(numPartitions, *cols)":    repartitioner("repartitionByRange"),
		"coalesce(numPartitions)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Shuffle(f, "coalesce", partitions(a[0]), nil)
		},
		"hint(name, *parameters)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Shuffle(f, pick(strings.EqualFold(text("name", a[0]), "broadcast"), "broadcast", "hint"), 0, nil)
		},
		"checkpoint|localCheckpoint(eager=True, storageLevel=None)": same,
	}.add()
}

func (s *Session) rename(f *query.Frame, old, name py.Value) *query.Frame {
	return s.env.Select(f, query.Map(f.Columns, func(c *query.Column) *query.Expr {
		if strings.EqualFold(c.Name, text("existing", old)) {
			return c.Ref().As(text("new", name))
		}
		return c.Ref()
	}))
}

func (s *Session) toDF(f *query.Frame, a []py.Value) *query.Frame {
	names, items := texts("cols", a[0].(py.Tuple)), f.Refs()
	if len(names) != len(items) {
		s.fail(spark.Analysis.Errorf("ASSIGNMENT_ARITY_MISMATCH",
			"The number of columns or variables assigned or aliased: %d does not match the number of source expressions: %d.", len(items), len(names)))
	}
	for i, name := range names {
		items[i] = items[i].As(name)
	}
	return s.env.Select(f, items)
}

func (s *Session) drop(f *query.Frame, a []py.Value) *query.Frame {
	var dropped []*query.Expr
	for _, v := range a[0].(py.Tuple) {
		name, isName := v.(string)
		if !isName {
			dropped = append(dropped, s.named(v))
			continue
		}
		for _, c := range f.Columns {
			if strings.EqualFold(c.Name, name) {
				dropped = append(dropped, c.Ref())
			}
		}
	}
	return s.env.Drop(f, dropped)
}

func (s *Session) filter(f *query.Frame, a []py.Value) *query.Frame {
	if sql, ok := a[0].(string); ok {
		return s.env.Filter(f, s.env.Parse(sql).Placed(s.step()))
	}
	if !isColumn(a[0]) {
		value.WrongType("NOT_COLUMN_OR_STR", "condition", "a Column or str", a[0], `Compare a column and not its name: col("x") == 1. For NULL, write col("x").isNull().`)
	}
	return s.env.Filter(f, s.named(a[0]))
}

func (s *Session) dropDuplicates(f *query.Frame, a []py.Value) *query.Frame {
	if a[0] == nil {
		return s.env.Dedupe(f, f.Columns)
	}
	names, ok := py.AsSequence(a[0])
	if !ok {
		value.WrongType("NOT_LIST_OR_TUPLE", "subset", "a list or tuple", a[0], "Put the name in a list.")
	}
	if len(names) == 0 {
		return s.env.Limit(f, 1)
	}
	var keys []*query.Column
	for _, name := range texts("subset", names) {
		keys = append(keys, s.env.Called(f, name)...)
	}
	return s.env.Dedupe(f, keys)
}

// keys reads the columns of groupBy or orderBy, where a number is a position from 1.
func (s *Session) keys(f *query.Frame, args py.Value) []*query.Expr {
	return query.Map(spread(args), func(v py.Value) *query.Expr {
		n, ok := v.(int)
		if !ok {
			return s.named(v)
		}
		if n == 0 || max(n, -n) > len(f.Columns) {
			py.Raise(py.IndexError, "there is no column at position %d", n)
		}
		ref := f.Columns[max(n, -n)-1].Ref()
		return pick(n < 0, ref.Sorted(true, false), ref)
	})
}

func (s *Session) sortKeys(f *query.Frame, a []py.Value) []*query.Expr {
	keys := s.keys(f, a[0])
	if len(keys) == 0 {
		value.Raise(value.ValueError.Errorf("CANNOT_BE_EMPTY", "At least one cols must be specified."))
	}
	ascending, ok := a[1].(*py.Dict).Get(s.in, "ascending")
	if !ok {
		return keys
	}
	flags := slices.Repeat([]py.Value{ascending}, len(keys))
	if list, ok := ascending.(*py.List); ok {
		flags = list.Items
	} else if _, ok := py.AsInt(ascending); !ok {
		value.WrongType("NOT_BOOL_OR_LIST", "ascending", "a bool or list", ascending, "")
	}
	keys = keys[:min(len(keys), len(flags))]
	for i, key := range keys {
		keys[i] = pick(s.in.Truth(flags[i]), key, key.Sorted(true, false))
	}
	return keys
}

func partitions(v py.Value) int {
	n := whole("numPartitions", v)
	if n < 1 {
		value.Raise(spark.IllegalArgument.Errorf("", "requirement failed: Number of partitions (%d) must be positive.", n))
	}
	return n
}

func repartitioner(method string) func(*Session, *query.Frame, []py.Value) *query.Frame {
	return func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
		if _, ok := a[0].(int); ok {
			return s.env.Shuffle(f, method, partitions(a[0]), s.allNamed(a[1]))
		}
		return s.env.Shuffle(f, method, 0, append([]*query.Expr{s.named(a[0])}, s.allNamed(a[1])...))
	}
}
