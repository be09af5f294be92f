package value

import (
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Returned makes a column of what a UDF has returned. As in Spark, a value of another type becomes NULL, or else text.
func Returned(in *py.Interp, t spark.Type, values []py.Value) *table.Column {
	return writer{in, func(v py.Value) string { return javaText(in, v) }}.column(t, values)
}

// javaText is a value's toString once it has reached the JVM.
func javaText(in *py.Interp, v py.Value) string {
	in.Descend()
	defer in.Ascend()
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return strings.ToLower(in.Str(v))
	case float64:
		return spark.FloatText(v, 64)
	case *py.List:
		return "[" + strings.Join(mapped(v.Items, func(item py.Value) string { return javaText(in, item) }), ", ") + "]"
	case stdlib.Decimal:
	case py.Object:
		py.Refuse("a UDF of the type string that returns a %s; give the UDF its return type", py.TypeName(v))
	}
	return in.Str(v)
}

type writer struct {
	in   *py.Interp
	text func(py.Value) string // of a value that is no string, for a string column
}

// scalars makes a column of the values that convert.
func scalars[T table.Scalar](t spark.Type, values []py.Value, convert func(py.Value) (T, bool)) *table.Column {
	stored, nulls := make([]T, len(values)), table.NewBitmap(len(values))
	for i, v := range values {
		ok := false
		if v != nil {
			stored[i], ok = convert(v)
		}
		if !ok {
			nulls.Set(i)
		}
	}
	return table.New(t.Storage(), stored, nulls)
}

var integerBits = map[table.Kind]int{table.TinyInt: 8, table.SmallInt: 16, table.Integer: 32, table.BigInt: 64}

func (w writer) column(t spark.Type, values []py.Value) *table.Column {
	switch {
	case t.Kind == table.Null:
		return table.Nulls(t.Storage(), len(values))
	case t.Kind == table.Boolean:
		return scalars(t, values, func(v py.Value) (b, ok bool) { b, ok = v.(bool); return b, ok })
	case t.IsIntegral():
		spare := 64 - integerBits[t.Kind]
		return scalars(t, values, func(v py.Value) (int64, bool) { n, ok := v.(int); return int64(n) << spare >> spare, ok })
	case t.IsFloat():
		return scalars(t, values, func(v py.Value) (float64, bool) {
			x, ok := v.(float64)
			if t.Kind == table.Float {
				x = float64(float32(x))
			}
			return x, ok
		})
	case t.Kind == table.Varchar:
		return scalars(t, values, func(v py.Value) (string, bool) {
			if text, ok := v.(string); ok {
				return text, true
			}
			return w.text(v), true
		})
	case t.Kind == table.Decimal:
		return scalars(t, values, func(v py.Value) (table.Int128, bool) { return unscaled(v, t) })
	case t.IsDatetime():
		return scalars(t, values, func(v py.Value) (int64, bool) { return ticks(v, t), true })
	case t.Kind == table.Interval && !t.IsMonths():
		return scalars(t, values, func(v py.Value) (table.Duration, bool) {
			d, ok := v.(stdlib.TimeDelta)
			micros := int64(d.Days)*table.MicrosPerDay + int64(d.Micros)
			return table.Duration{Days: int32(micros / table.MicrosPerDay), Micros: micros % table.MicrosPerDay}, ok //nolint:gosec // a timedelta's days fit
		})
	case t.Kind == table.List && !t.Vector:
		return w.lists(t, values)
	case t.Kind == table.Struct:
		columns, nulls := w.fields(t.Fields, values)
		return table.NewStructs(t.Storage(), columns, nulls)
	}
	py.Refuse("Python values of the type %s", t)
	return nil
}

func unscaled(v py.Value, t spark.Type) (table.Int128, bool) {
	d, ok := v.(stdlib.Decimal)
	if !ok || d.D.Form != apd.Finite {
		return table.Int128{}, false
	}
	var rounded apd.Decimal
	context := apd.BaseContext.WithPrecision(uint32(t.Width)) //nolint:gosec // at most 38
	context.Rounding = apd.RoundHalfUp
	if _, err := context.Quantize(&rounded, d.D, int32(-t.Scale)); err != nil { //nolint:gosec // likewise
		Raise(spark.Arithmetic.Errorf("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "The %s cannot be represented as Decimal(%d, %d).", d.D, t.Width, t.Scale).
			Hintf("Give the column a wider decimal type."))
	}
	whole := rounded.Coeff.MathBigInt()
	if rounded.Negative {
		whole.Neg(whole)
	}
	return table.WideFromBig(whole)
}

// ticks is a date in days, or a timestamp in microseconds.
func ticks(v py.Value, t spark.Type) int64 {
	switch v := v.(type) {
	case stdlib.Date:
		if t.Kind == table.Date {
			return v.T.UnixMicro() / table.MicrosPerDay
		}
	case stdlib.DateTime:
		if t.Kind == table.Date {
			return v.T.Truncate(24*time.Hour).UnixMicro() / table.MicrosPerDay
		}
		return v.Instant().UnixMicro()
	}
	py.Raise(py.AttributeError, "a %s is no value for a column of the type %s", py.TypeName(v), t)
	return 0
}

func (w writer) lists(t spark.Type, values []py.Value) *table.Column {
	var items []py.Value
	extents, nulls := make([]table.Extent, len(values)), table.NewBitmap(len(values))
	for i, v := range values {
		list, ok := py.AsSequence(v)
		if !ok {
			nulls.Set(i)
		}
		w.in.Spend(len(list))
		extents[i] = table.Extent{Lo: int32(len(items)), Hi: int32(len(items) + len(list))} //nolint:gosec // the steps run out first
		items = append(items, list...)
	}
	return table.NewLists(table.Lists{Extents: extents, Items: w.column(t.Item(), items)}, nulls)
}

// fields makes a column of each field of some tuples, rows or dicts.
func (w writer) fields(fields []spark.Field, records []py.Value) (columns []*table.Column, nulls table.Bitmap) {
	names, nulls := namesOf(fields), table.NewBitmap(len(records))
	w.in.Spend(len(fields) * len(records))
	values := mapped(fields, func(spark.Field) []py.Value { return make([]py.Value, len(records)) })
	for row, record := range records {
		parts, ok := partsOf(w.in, record, names)
		if !ok {
			nulls.Set(row)
		} else if len(parts) != len(fields) {
			Raise(spark.IllegalArgument.Errorf("STRUCT_ARRAY_LENGTH_MISMATCH",
				"Input row doesn't have expected number of values required by the schema. %d fields are required while %d values are provided.", len(fields), len(parts)))
		}
		for i, part := range parts {
			values[i][row] = part
		}
	}
	for i, field := range fields {
		columns = append(columns, w.column(field.Type, values[i]))
	}
	return columns, nulls
}

// partsOf gives a record's values: a dict's by name, and the others' in their order.
func partsOf(in *py.Interp, record py.Value, names []string) ([]py.Value, bool) {
	if dict, ok := py.Plain(record).(*py.Dict); ok {
		return mapped(names, func(name string) py.Value { v, _ := dict.Get(in, name); return v }), true
	}
	return py.AsSequence(record)
}
