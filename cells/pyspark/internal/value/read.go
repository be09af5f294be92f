package value

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Reader gives a column's value in a row as a Python value.
func Reader(in *py.Interp, c *table.Column, t spark.Type) func(row int) py.Value {
	read := presentReader(in, c, t)
	return func(row int) py.Value {
		if c.IsNull(row) {
			return nil
		}
		return read(row)
	}
}

// Rows gives a table's rows from one up to another.
func Rows(in *py.Interp, rows *table.Table, fields []spark.Field, from, to int) *py.List {
	in.SpendItems(to - from)
	read, list := rowReader(in, rows.Columns, fields), &py.List{}
	for row := from; row < to; row++ {
		list.Items = append(list.Items, read(row))
	}
	return list
}

func rowReader(in *py.Interp, columns []*table.Column, fields []spark.Field) func(int) py.Value {
	names, readers := namesOf(fields), make([]func(int) py.Value, len(fields))
	for i, field := range fields {
		readers[i] = Reader(in, columns[i], field.Type)
	}
	return func(row int) py.Value {
		in.Spend(len(readers))
		return &Row{names, mapped(readers, func(read func(int) py.Value) py.Value { return read(row) })}
	}
}

func clock(micros int64) time.Time {
	const lastYear = 9999
	t := time.UnixMicro(micros).UTC()
	if t.Year() < 1 || t.Year() > lastYear {
		py.Raise(py.ValueError, "year %d is out of range", t.Year())
	}
	return t
}

func presentReader(in *py.Interp, c *table.Column, t spark.Type) func(int) py.Value {
	switch {
	case t.Kind == table.Boolean:
		return func(row int) py.Value { return c.Bools()[row] }
	case t.IsIntegral():
		return func(row int) py.Value { return int(c.Ints()[row]) }
	case t.IsFloat():
		return func(row int) py.Value { return c.Floats()[row] }
	case t.Kind == table.Varchar:
		return func(row int) py.Value { return c.Text().At(row) }
	case t.Kind == table.Decimal:
		return func(row int) py.Value {
			d, _, _ := apd.NewFromString(c.String(row))
			return stdlib.Decimal{D: d}
		}
	case t.Kind == table.Date:
		return func(row int) py.Value { return stdlib.Date{T: clock(c.Ints()[row] * table.MicrosPerDay)} }
	case t.IsDatetime():
		return func(row int) py.Value { return stdlib.DateTime{T: clock(c.Ints()[row])} }
	case t.Kind == table.Interval && !t.IsMonths():
		return func(row int) py.Value {
			return stdlib.NewTimeDelta(int(c.Intervals()[row].Days), int(c.Intervals()[row].Micros))
		}
	case t.Kind == table.Struct:
		return rowReader(in, c.Fields(), t.Fields)
	case t.Kind == table.List:
		return listReader(in, c.Lists(), t)
	}
	return func(int) py.Value { return py.Refuse("a value of the type %s in Python", t) }
}

func listReader(in *py.Interp, lists table.Lists, t spark.Type) func(int) py.Value {
	read := Reader(in, lists.Items, t.Item())
	return func(row int) py.Value {
		extent := lists.Extents[row]
		if t.Vector {
			return &vector{lists.Items.Floats()[extent.Lo:extent.Hi]}
		}
		in.SpendItems(int(extent.Hi - extent.Lo))
		items := make([]py.Value, extent.Hi-extent.Lo)
		for i := range items {
			items[i] = read(int(extent.Lo) + i)
		}
		return &py.List{Items: items}
	}
}

// vector is a DenseVector or a SparseVector, whichever VectorAssembler would make.
type vector struct{ values []float64 }

var vectorTypes = map[bool]*py.Type{
	false: {Name: "DenseVector", Module: "pyspark.ml.linalg", Lacks: "*"},
	true:  {Name: "SparseVector", Module: "pyspark.ml.linalg", Lacks: "*"},
}

func (v *vector) Type() *py.Type { return vectorTypes[spark.IsSparse(v.values)] }
func (v *vector) Len() int       { return len(v.values) }

func (v *vector) Item(_ *py.Interp, key py.Value) py.Value {
	return v.values[py.Index(key, len(v.values), "vector", "index")]
}

func (v *vector) Iter(in *py.Interp) py.Next { return in.Iter(py.NewList(v.values)) }

func (v *vector) Compare(_ *py.Interp, op py.Op, other py.Value) py.Value {
	if w, ok := other.(*vector); ok && (op == "==" || op == "!=") {
		return slices.Equal(v.values, w.values) == (op == "==")
	}
	return py.NotImplemented
}

// parts writes the values that are stored, and the places of those of a sparse vector.
func (v *vector) parts(write func(float64) string) (places, values []string) {
	sparse := spark.IsSparse(v.values)
	for i, x := range v.values {
		if !sparse || x != 0 {
			places, values = append(places, fmt.Sprint(i)), append(values, write(x))
		}
	}
	return places, values
}

func (v *vector) Str(*py.Interp) string {
	places, values := v.parts(py.FloatRepr)
	if spark.IsSparse(v.values) {
		return fmt.Sprintf("(%d,[%s],[%s])", len(v.values), strings.Join(places, ","), strings.Join(values, ","))
	}
	return "[" + strings.Join(values, ",") + "]"
}

func (v *vector) Repr(*py.Interp) string {
	places, values := v.parts(func(x float64) string {
		const scale = 1e4 // PySpark shows four digits
		return py.FloatRepr(math.RoundToEven(x*scale) / scale)
	})
	if !spark.IsSparse(v.values) {
		return "DenseVector([" + strings.Join(values, ", ") + "])"
	}
	for i := range values {
		values[i] = places[i] + ": " + values[i]
	}
	return fmt.Sprintf("SparseVector(%d, {%s})", len(v.values), strings.Join(values, ", "))
}
