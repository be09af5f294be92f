// Package value is Spark's data as Python sees it: rows, types and exceptions, and the way between Python's values and columns.
package value

import (
	"errors"
	"maps"
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// The classes of the errors that PySpark raises before the JVM has a say, and of a UDF's.
const (
	TypeError       spark.Class = "PySparkTypeError"
	ValueError      spark.Class = "PySparkValueError"
	AttributeError  spark.Class = "PySparkAttributeError"
	AssertionError  spark.Class = "PySparkAssertionError"
	runtimeError    spark.Class = "PySparkRuntimeError"
	keyError        spark.Class = "PySparkKeyError"
	PythonException spark.Class = "PythonException"
	Py4JError       spark.Class = "Py4JError"
	Py4JJavaError   spark.Class = "Py4JJavaError"
)

var exceptionTypes = func() map[string]*py.Type {
	const base, captured = "pyspark.errors.exceptions.base", "pyspark.errors.exceptions.captured"
	fault := func(self py.Value) *diag.Error {
		if e, ok := errors.AsType[*diag.Error](self.(*py.Exception).Err); ok {
			return e
		}
		return &diag.Error{}
	}
	condition := func(_ *py.Interp, a []py.Value) py.Value {
		if code := fault(a[0]).Code; code != "" {
			return code
		}
		return nil
	}
	root := py.NewExceptionType(base, "PySparkException", py.ExceptionType)
	root.Lacks = "getSqlState getMessageParameters getQueryContext desc stackTrace cause"
	root.Methods = py.Methods(py.Def("getCondition(self)", condition), py.Def("getErrorClass(self)", condition),
		py.Def("getMessage(self)", func(in *py.Interp, a []py.Value) py.Value { return in.Str(a[0]) }))
	all := map[string]*py.Type{root.Name: root, "Py4JError": py.NewExceptionType("py4j.protocol", "Py4JError", py.ExceptionType)}
	all["Py4JJavaError"] = py.NewExceptionType("py4j.protocol", "Py4JJavaError", all["Py4JError"])
	for _, builtin := range []*py.Type{py.TypeError, py.ValueError, py.AttributeError, py.IndexError, py.KeyError, py.RuntimeError, py.AssertionError, py.NotImplementedError} {
		all["PySpark"+builtin.Name] = py.NewExceptionType(base, "PySpark"+builtin.Name, root, builtin)
	}
	for _, line := range strings.Fields(`AnalysisException ParseException:AnalysisException TempTableAlreadyExistsException:AnalysisException
		IllegalArgumentException NumberFormatException:IllegalArgumentException ArithmeticException ArrayIndexOutOfBoundsException DateTimeException
		SparkRuntimeException SparkUpgradeException PythonException UnsupportedOperationException QueryExecutionException UnknownException`) {
		name, parent, _ := strings.Cut(line, ":")
		if parent == "" {
			parent = root.Name
		}
		all[name] = py.NewExceptionType(captured, name, all[parent])
	}
	return all
}()

// ExceptionTypes lists the exception classes.
func ExceptionTypes() (all []py.Value) {
	for _, name := range slices.Sorted(maps.Keys(exceptionTypes)) {
		all = append(all, exceptionTypes[name])
	}
	return all
}

// Exception is the exception for one of Spark's errors. It is nil for what a program must not catch: a refusal, a limit or an interruption.
func Exception(err error) *py.Exception {
	e, ok := errors.AsType[*diag.Error](err)
	if !ok || e.Kind != diag.Invalid {
		return nil
	}
	class := exceptionTypes[e.Class]
	if class == nil {
		class = exceptionTypes[string(spark.Runtime)]
	}
	return &py.Exception{Class: class, Args: py.Tuple{e.Message}, Err: e}
}

// Raise raises an error as Spark would. It never returns.
func Raise(err error) py.Value {
	if exception := Exception(err); exception != nil {
		return exception.Raise()
	}
	return py.Throw(err)
}

// WrongType raises PySpark's error for an argument that is not what it should be.
func WrongType(condition, argument, wanted string, got py.Value, hint string) py.Value {
	err := TypeError.Errorf(condition, "Argument `%s` should be %s, got %s.", argument, wanted, py.TypeOf(got).Name)
	err.Hint = hint
	return Raise(err)
}

// NoAttribute raises PySpark's error for a name that is no column and no field.
func NoAttribute(name string, known []string) py.Value {
	return Raise(AttributeError.Errorf("ATTRIBUTE_NOT_SUPPORTED", "Attribute `%s` is not supported.", name).
		Hintf("It is no method, and the columns are %s.", strings.Join(known, ", ")).Suggest(name, known))
}
