package pyspark

import (
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
)

// modules gives the modules of the package pyspark, by name.
var modules = sync.OnceValue(buildModules)

const version = "4.1.2"

func buildModules() map[string]*py.Module {
	// Methods refer to their own classes, so they cannot be part of the classes' declarations.
	for _, define := range []func(){
		defineActions, defineColumn, defineCombinations, defineDataFrame, defineGrouping, defineMissingValues, defineStages,
		defineReader, defineSparkSession, defineDone, defineRDD, defineSampling, defineGlobalViews, defineStatistics, defineUDFClass, defineViews, defineWindow,
	} {
		define()
	}
	exceptions := value.ExceptionTypes()
	core := []py.Value{sessionType, dataFrameType, columnType, value.RowType, windowType, windowSpecType, groupedType}
	all := map[string]*py.Module{}
	for _, m := range []*py.Module{
		py.NewModule("pyspark", map[string]py.Value{"__version__": version}, storageLevelType, confType, contextType, value.RowType),
		py.NewModule("pyspark.sql", map[string]py.Value{"SQLContext": sessionType.New}, core...),
		py.NewModule("pyspark.sql.session", nil, sessionType),
		py.NewModule("pyspark.sql.dataframe", nil, dataFrameType),
		py.NewModule("pyspark.sql.column", nil, columnType),
		py.NewModule("pyspark.sql.window", nil, windowType, windowSpecType),
		py.NewModule("pyspark.sql.types", nil, value.TypeClasses()...),
		functionsModule(),
		py.NewModule("pyspark.testing", nil, assertions()...),
		py.NewModule("pyspark.testing.utils", nil, assertions()...),
		py.NewModule("pyspark.context", nil, contextType),
		py.NewModule("pyspark.conf", nil, confType),
		py.NewModule("pyspark.storagelevel", nil, storageLevelType),
		py.NewModule("pyspark.errors", nil, exceptions...),
		py.NewModule("pyspark.errors.exceptions.base", nil, exceptions...),
		py.NewModule("pyspark.errors.exceptions.captured", nil, exceptions...),
		py.NewModule("pyspark.sql.utils", nil, exceptions...),
		py.NewModule("py4j.protocol", nil, exceptions...),
		py.NewModule("pyspark.ml.feature", nil, assemblerType),
		py.NewModule("pyspark.ml.classification", nil, regressionType),
		py.NewModule("pyspark.ml.functions", nil, declared("array_to_vector(col); vector_to_array(col)")...),
	} {
		all[m.Name] = m
	}
	return all
}

// object is a value that holds nothing but its class.
type object struct{ class *py.Type }

func (o object) Type() *py.Type { return o.class }

// Attr gives the settings that a SparkContext has as attributes.
func (o object) Attr(in *py.Interp, name string) (py.Value, bool) {
	if key, ok := map[string]string{"appName": "spark.app.name", "master": "spark.master"}[name]; ok && o.class == contextType {
		return session(in).setting(o, []py.Value{key, py.Absent}), true
	}
	return nil, false
}

// methods declares a class's methods. Names that are parted by | share a body.
type methods[T any] map[string]func(s *Session, self T, a []py.Value) py.Value

func (m methods[T]) addTo(class *py.Type) {
	if class.Methods == nil {
		class.Methods = map[string]*py.Builtin{}
	}
	for declaration, body := range m {
		names, parameters, _ := strings.Cut(declaration, "(")
		for name := range strings.SplitSeq(names, "|") {
			class.Methods[name] = py.Def(class.Name+"."+name+"(self"+pick(parameters == ")", "", ", ")+parameters,
				func(in *py.Interp, a []py.Value) py.Value { return body(session(in), a[0].(T), a[1:]) })
		}
	}
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// spread gives the items of *args, which may also be one list.
func spread(args py.Value) []py.Value {
	items, _ := py.AsSequence(args)
	if len(items) == 1 {
		if inner, ok := py.AsSequence(items[0]); ok {
			return inner
		}
	}
	return items
}

// oneOrMany gives the items of a list or a tuple, or else the one value.
func oneOrMany(v py.Value) []py.Value {
	if items, ok := py.AsSequence(v); ok {
		return items
	}
	return []py.Value{v}
}

func text(argument string, v py.Value) string {
	s, ok := v.(string)
	if !ok {
		value.WrongType("NOT_STR", argument, "a str", v, "")
	}
	return s
}

func texts(argument string, values []py.Value) []string {
	return query.Map(values, func(v py.Value) string { return text(argument, v) })
}

func whole(argument string, v py.Value) int {
	n, ok := v.(int)
	if !ok {
		value.WrongType("NOT_INT", argument, "an int", v, "")
	}
	return n
}

func dictOf(argument string, v py.Value) *py.Dict {
	d, ok := py.Plain(v).(*py.Dict)
	if !ok {
		value.WrongType("NOT_DICT", argument, "a dict", v, "")
	}
	return d
}
