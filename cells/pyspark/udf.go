package pyspark

import (
	"errors"
	"maps"
	"strconv"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// udfState is what the engine's goroutines share when they call Python.
type udfState struct {
	mutex           sync.Mutex
	running, closed bool
}

// udf is a Python function that a query can call.
type udf struct {
	function py.Value
	name     string
	returns  spark.Type
	sqlName  string // empty until it is first used
}

var udfType = &py.Type{Name: "function", Lacks: "*"}

func defineUDFClass() {
	methods[*udf]{"asNondeterministic()": func(_ *Session, u *udf, _ []py.Value) py.Value { return u }}.addTo(udfType)
}

func (*udf) Type() *py.Type { return udfType }

func (u *udf) Attr(_ *py.Interp, name string) (py.Value, bool) {
	v, ok := map[string]py.Value{"func": u.function, "__name__": u.name, "returnType": value.DataTypeOf(u.returns)}[name]
	return v, ok
}

func newUDF(function, returnType py.Value) *udf {
	if _, ok := function.(py.Callable); !ok {
		value.WrongType("NOT_CALLABLE", "func", "a callable", function, "")
	}
	returns := value.AsType("returnType", pick[py.Value](returnType == nil, "string", returnType))
	return &udf{function: function, name: py.NameOf(function), returns: returns.OrNull(true)}
}

// defineUDF is udf, as a call and as a decorator with or without arguments.
func (s *Session) defineUDF(a []py.Value) py.Value {
	function, returnType := a[0], a[1]
	if s.in.Truth(a[2]) {
		py.Refuse("useArrow=True, which converts values by other rules")
	}
	if _, isFunction := function.(py.Callable); isFunction {
		return newUDF(function, returnType)
	}
	if function != nil {
		returnType = function
	}
	return py.Def("udf(f)", func(_ *py.Interp, a []py.Value) py.Value { return newUDF(a[0], returnType) })
}

func (u *udf) Call(in *py.Interp, args py.Args) py.Value {
	s := session(in)
	if len(args.Kw) > 0 {
		py.Refuse("keyword arguments to a UDF")
	}
	if u.sqlName == "" {
		// The suffix keeps it from hiding a built-in function.
		stem := pick(u.name == "<lambda>", "udf", strings.ToLower(u.name)+"_udf")
		for n := len(s.env.Session.Functions); u.sqlName == "" || s.env.Session.Functions[u.sqlName].Call != nil; n++ {
			u.sqlName = pick(u.sqlName == "", stem, stem+strconv.Itoa(n+1))
		}
		s.install(u)
	}
	exprs := query.Map(args.Pos, s.named)
	return s.column(query.Template("udf "+u.name, query.Quote(u.sqlName)+"("+query.Holes(len(exprs))+")", exprs...))
}

// register is spark.udf.register.
func (s *Session) register(_ object, a []py.Value) py.Value {
	name := text("name", a[0])
	var u udf
	if given, ok := a[1].(*udf); !ok {
		u = *newUDF(a[1], a[2])
	} else if u = *given; a[2] != nil {
		value.Raise(value.TypeError.Errorf("CANNOT_SPECIFY_RETURN_TYPE_FOR_UDF", "returnType can not be specified when `f` is a user-defined function."))
	}
	u.name, u.sqlName = name, strings.ToLower(name)
	s.install(&u)
	return &u
}

// maxUDFs bounds the cost of install.
const maxUDFs = 2000

// install adds a function to a copy of the session's, because queries and views keep the old ones.
func (s *Session) install(u *udf) {
	if len(s.env.Session.Functions) >= maxUDFs {
		py.Exceed("A notebook can have at most %d UDFs.", maxUDFs)
	}
	functions := map[string]spark.Function{}
	maps.Copy(functions, s.env.Session.Functions)
	functions[u.sqlName] = spark.Function{Name: u.name, Returns: u.returns, Call: func(rows int, args []*table.Column, types []spark.Type) (*table.Column, error) {
		return s.callUDF(u, rows, args, types)
	}}
	s.env.Session.Functions = functions
}

func (s *Session) callUDF(u *udf, rows int, args []*table.Column, types []spark.Type) (result *table.Column, err error) {
	s.udfs.mutex.Lock()
	defer s.udfs.mutex.Unlock()
	if s.udfs.closed {
		return nil, diag.Unsupportedf(diag.Span{}, "calling the UDF %s once its cells have finished", u.name)
	}
	defer s.asWorker()()
	err = s.in.Do(s.ctx, func() {
		readers := make([]func(int) py.Value, len(args))
		for i, arg := range args {
			readers[i] = value.Reader(s.in, arg, types[i])
		}
		results := make([]py.Value, rows)
		for row := range results {
			results[row] = s.in.Call(u.function, query.Map(readers, func(read func(int) py.Value) py.Value { return read(row) })...)
		}
		result = value.Returned(s.in, u.returns, results)
	})
	return result, u.failure(err)
}

// failure is how the engine is told that a UDF has failed. It has no place, because the engine's places are in SQL.
func (u *udf) failure(err error) error {
	if failure, ok := errors.AsType[*py.Error](err); ok && failure.Exception != nil {
		line, _ := failure.Place.Position()
		return value.PythonException.Errorf("", "An exception was thrown from the Python worker. The UDF %s failed in line %d with %s", u.name, line, failure).
			Hintf("A UDF is called for every row, and gets None for NULL.")
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return diag.Move(diag.Span{}, fault)
	}
	return err
}
