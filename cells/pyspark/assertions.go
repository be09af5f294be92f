package pyspark

import (
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// assertions are those of pyspark.testing.
func assertions() []py.Value {
	return []py.Value{
		py.Def("assertSchemaEqual(actual, expected, ignoreNullable=True, **options)", func(in *py.Interp, a []py.Value) py.Value {
			refuseOptions(a[3])
			assertSameType(value.AsType("actual", a[0]), value.AsType("expected", a[1]), in.Truth(a[2]))
			return nil
		}),
		py.Def("assertDataFrameEqual(actual, expected, checkRowOrder=False, rtol=1e-5, atol=1e-8, ignoreNullable=True, **options)", func(in *py.Interp, a []py.Value) py.Value {
			refuseOptions(a[6])
			s := session(in)
			if py.TypeOf(a[0]) == dataFrameType && py.TypeOf(a[1]) == dataFrameType {
				assertSameType(spark.Struct(frameOf("actual", a[0]).Fields()...), spark.Struct(frameOf("expected", a[1]).Fields()...), in.Truth(a[5]))
			}
			actual, expected := s.rowsToCompare(a[0], in.Truth(a[2])), s.rowsToCompare(a[1], in.Truth(a[2]))
			if !isClose(in, actual, expected, py.ToFloat(a[3]), py.ToFloat(a[4])) {
				const shown = 20
				value.Raise(value.AssertionError.Errorf("DIFFERENT_ROWS", "Results do not match.").
					Hintf("Actual: %s. Expected: %s.", in.Repr(in.Item(actual, py.Slice{Stop: shown})), in.Repr(in.Item(expected, py.Slice{Stop: shown}))))
			}
			return nil
		}),
	}
}

func refuseOptions(options py.Value) {
	for name := range options.(*py.Dict).All() {
		py.Refuse("the option %s", name)
	}
}

func assertSameType(actual, expected spark.Type, ignoreNullable bool) {
	if ignoreNullable {
		actual, expected = actual.AllNullable(), expected.AllNullable()
	}
	if a, b := value.Tree(actual.Fields, 0), value.Tree(expected.Fields, 0); a != b {
		value.Raise(value.AssertionError.Errorf("DIFFERENT_SCHEMA", "Schemas do not match.").Hintf("Actual: %s. Expected: %s.", actual.String(), expected.String()))
	}
}

func (s *Session) rowsToCompare(v py.Value, inOrder bool) *py.List {
	rows, isList := v.(*py.List)
	if !isList {
		rows = s.collect(frameOf("actual", v), math.MaxInt)
	}
	items := s.in.Collect(rows)
	if !inOrder {
		slices.SortStableFunc(items, func(a, b py.Value) int { return strings.Compare(s.in.Str(a), s.in.Str(b)) })
	}
	return &py.List{Items: items}
}

// isClose is equality with some tolerance for floats and decimals. As in PySpark, NaN is close to everything.
func isClose(in *py.Interp, a, b py.Value, relative, absolute float64) bool {
	if py.TypeOf(a) != py.TypeOf(b) {
		return in.Equal(a, b)
	}
	if items, ok := py.AsSequence(py.Plain(a)); ok {
		others, _ := py.AsSequence(py.Plain(b))
		in.Descend()
		defer in.Ascend()
		return slices.EqualFunc(items, others, func(a, b py.Value) bool { return isClose(in, a, b, relative, absolute) })
	}
	if _, isDecimal := a.(py.Real); isDecimal || py.TypeOf(a) == py.FloatType {
		return !(math.Abs(py.ToFloat(a)-py.ToFloat(b)) > absolute+relative*math.Abs(py.ToFloat(b)))
	}
	return in.Equal(a, b)
}
