package pyspark

import (
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// stage is a stage of pyspark.ml: a class and its parameters.
type stage struct {
	class      *py.Type
	parameters map[string]py.Value
}

func (st *stage) Type() *py.Type { return st.class }

var (
	assemblerType  = &py.Type{Name: "VectorAssembler", Module: "pyspark.ml.feature", Lacks: "*"}
	regressionType = &py.Type{Name: "LogisticRegression", Module: "pyspark.ml.classification", Lacks: "*"}
)

// defineStage gives a class its constructor, and a getter and a setter for each parameter.
func defineStage(class *py.Type, parameters string) {
	names := query.Map(strings.Split(parameters, ", "), func(parameter string) string { return strings.Split(parameter, "=")[0] })
	class.New = py.Def(class.Name+"(*, "+parameters+")", func(_ *py.Interp, a []py.Value) py.Value {
		st := &stage{class, map[string]py.Value{}}
		for i, name := range names {
			st.parameters[name] = a[i]
		}
		return st
	})
	for _, name := range names {
		title := strings.ToUpper(name[:1]) + name[1:]
		methods[*stage]{
			"get" + title + "()": func(_ *Session, st *stage, _ []py.Value) py.Value { return st.parameters[name] },
			"set" + title + "(value)": func(_ *Session, st *stage, a []py.Value) py.Value {
				st.parameters[name] = a[0]
				return st
			},
		}.addTo(class)
	}
}

func defineStages() {
	defineStage(assemblerType, "inputCols=None, outputCol=None, handleInvalid='error'")
	defineStage(regressionType, "featuresCol='features', labelCol='label', predictionCol='prediction', maxIter=100, regParam=0.0, elasticNetParam=0.0, "+
		"tol=1e-06, fitIntercept=True, threshold=0.5, probabilityCol='probability', rawPredictionCol='rawPrediction', standardization=True, weightCol=None, family='auto'")
	methods[*stage]{"transform(dataset)": (*Session).assemble}.addTo(assemblerType)
}

func (s *Session) assemble(st *stage, a []py.Value) py.Value {
	f, output, mode := frameOf("dataset", a[0]), text("outputCol", st.parameters["outputCol"]), text("handleInvalid", st.parameters["handleInvalid"])
	if mode != "error" && mode != "skip" && mode != "keep" {
		s.fail(spark.IllegalArgument.Errorf("", "VectorAssembler parameter handleInvalid given invalid value %s.", mode).Hintf("Write error, skip or keep."))
	}
	if slices.Contains(f.Names(), output) {
		s.fail(spark.IllegalArgument.Errorf("", "Output column %s already exists.", output))
	}
	names := st.parameters["inputCols"]
	numbers := query.Map(texts("inputCols", oneOrMany(names)), func(name string) *query.Expr {
		i := slices.Index(f.Names(), name)
		if i < 0 {
			s.fail(spark.IllegalArgument.Errorf("FIELD_NOT_FOUND", "No such struct field `%s` in `%s`.", name, strings.Join(f.Names(), "`, `")).Suggest(name, f.Names()))
		}
		c := f.Columns[i]
		if c.Type.Vector {
			py.Refuse("a vector among the inputs of VectorAssembler")
		}
		if !c.Type.IsNumeric() && c.Type.Kind != table.Boolean {
			s.fail(spark.IllegalArgument.Errorf("", "Data type %s of column %s is not supported.", c.Type, name).Hintf("Cast it to a number."))
		}
		number := pick(c.Type.Kind == table.Double, c.Ref(), query.Cast(c.Ref(), "DOUBLE"))
		return pick(mode == "keep", query.Call("coalesce", number, s.lit(math.NaN())), number)
	})
	if mode == "skip" {
		f = s.dropna(f, []py.Value{"any", nil, names})
	}
	vector := query.Call("array_to_vector", query.Call("array", numbers...)).Placed(s.step())
	return &dataFrame{frame: s.env.WithColumns(f, []*query.Expr{vector.As(output)})}
}
