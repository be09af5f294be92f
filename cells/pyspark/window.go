package pyspark

import (
	"math"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// windowSpec is a WindowSpec.
type windowSpec struct{ query.Window }

var (
	windowSpecType = &py.Type{Name: "WindowSpec", Module: "pyspark.sql.classic.window"}
	windowType     = &py.Type{Name: "Window", Module: "pyspark.sql.window"}
)

func (*windowSpec) Type() *py.Type { return windowSpecType }

func defineWindow() {
	framer := func(method string) func(*Session, *windowSpec, []py.Value) py.Value {
		return func(s *Session, w *windowSpec, a []py.Value) py.Value {
			bounds := &query.Bounds{Range: method == "rangeBetween", Start: s.bound(method, a[0]), End: s.bound(method, a[1])}
			return &windowSpec{query.Window{Partition: w.Partition, Order: w.Order, Bounds: bounds}}
		}
	}
	all := methods[*windowSpec]{
		"partitionBy(*cols)": func(s *Session, w *windowSpec, a []py.Value) py.Value {
			return &windowSpec{query.Window{Partition: s.allNamed(a[0]), Order: w.Order, Bounds: w.Bounds}}
		},
		"orderBy(*cols)": func(s *Session, w *windowSpec, a []py.Value) py.Value {
			return &windowSpec{query.Window{Partition: w.Partition, Order: s.allNamed(a[0]), Bounds: w.Bounds}}
		},
		"rowsBetween(start, end)":  framer("rowsBetween"),
		"rangeBetween(start, end)": framer("rangeBetween"),
	}
	all.addTo(windowSpecType)
	windowType.Attrs = map[string]py.Value{"unboundedPreceding": math.MinInt64, "unboundedFollowing": math.MaxInt64, "currentRow": 0}
	for declaration, body := range all {
		static := py.Def("Window."+declaration, func(in *py.Interp, a []py.Value) py.Value { return body(session(in), &windowSpec{}, a) })
		windowType.Attrs[static.Name] = static
	}
	windowType.New = py.Def("Window()", func(*py.Interp, []py.Value) py.Value { return object{windowType} })
}

// bound reads an end of a frame. As in PySpark, what lies at or beyond sys.maxsize is unbounded.
func (s *Session) bound(method string, v py.Value) int64 {
	const hint = `A bound is a whole number. For time, order by col("ts").cast("long") and count seconds, or by unix_date("d") and count days.`
	if isColumn(v) {
		value.Raise(value.ValueError.Errorf("CANNOT_CONVERT_COLUMN_INTO_BOOL", notBool).Hintf(hint))
	}
	var isLow bool
	if raised := s.in.Catch(py.TypeError, func() { isLow = s.in.Truth(s.in.Compare("<=", v, -math.MaxInt64)) }); raised != nil {
		raised.Err = &diag.Error{Hint: hint}
		raised.Raise()
	}
	n, isWhole := v.(int)
	switch {
	case isLow:
		return math.MinInt64
	case s.in.Truth(s.in.Compare(">=", v, math.MaxInt64)):
		return math.MaxInt64
	case !isWhole:
		value.Raise(value.Py4JError.Errorf("", "An error occurred while calling %s: it does not take a %s.", method, py.TypeName(v)).Hintf(hint))
	case method == "rowsBetween" && (n < math.MinInt32 || n > math.MaxInt32):
		value.Raise(spark.Analysis.Errorf("INVALID_BOUNDARY."+pick(n < 0, "START", "END"), "The boundary is invalid: %dL.", n).
			Hintf("Write Window.unboundedPreceding or Window.unboundedFollowing."))
	}
	return int64(n)
}
