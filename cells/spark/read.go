package spark

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// batches collects a result from Arrow.
type batches struct {
	names []string
	parts [][]*table.Column // by column
}

// add takes one batch, which is a whole Arrow stream.
func (b *batches) add(data []byte) error {
	reader, err := ipc.NewReader(bytes.NewReader(data))
	if err != nil {
		return unreadable(err)
	}
	defer reader.Release()
	if b.parts == nil {
		for _, field := range reader.Schema().Fields() {
			b.names = append(b.names, field.Name)
		}
		b.parts = make([][]*table.Column, len(b.names))
	}
	for reader.Next() {
		for i, values := range reader.RecordBatch().Columns() {
			b.parts[i] = append(b.parts[i], columnOf(values))
		}
	}
	if reader.Err() != nil {
		return unreadable(reader.Err())
	}
	return nil
}

func unreadable(err error) error {
	return &diag.Error{Kind: diag.Unsupported, Message: "Spark's result cannot be read: " + err.Error() + "."}
}

func (b *batches) table() *table.Table {
	result := &table.Table{Names: b.names}
	for _, parts := range b.parts {
		if parts == nil {
			parts = append(parts, table.Empty(table.Null.Type()))
		}
		result.Columns = append(result.Columns, table.Concat(parts...))
	}
	return result
}

// columnOf copies an array. A type that the engine lacks, such as a map, comes as text.
func columnOf(values arrow.Array) *table.Column {
	switch a := values.(type) {
	case *array.Null:
		return table.Nulls(table.Null.Type(), a.Len())
	case *array.Boolean:
		return scalars(table.Boolean.Type(), a, func(v bool) bool { return v })
	case *array.Int8:
		return whole(table.TinyInt, a)
	case *array.Int16:
		return whole(table.SmallInt, a)
	case *array.Int32:
		return whole(table.Integer, a)
	case *array.Int64:
		return whole(table.BigInt, a)
	case *array.Date32:
		return whole(table.Date, a)
	case *array.Timestamp:
		return whole(table.Timestamp, a)
	case *array.Float32:
		return scalars(table.Float.Type(), a, func(v float32) float64 { return float64(v) })
	case *array.Float64:
		return scalars(table.Double.Type(), a, func(v float64) float64 { return v })
	case *array.Decimal128:
		typ := a.DataType().(*arrow.Decimal128Type)
		return scalars(table.DecimalOf(int(typ.Precision), int(typ.Scale)), a, func(v decimal128.Num) table.Int128 {
			return table.Int128{Lo: v.LowBits(), Hi: v.HighBits()}
		})
	case *array.Duration:
		return scalars(table.Interval.Type(), a, func(v arrow.Duration) table.Duration {
			return table.Duration{Days: int32(v / table.MicrosPerDay), Micros: int64(v % table.MicrosPerDay)}
		})
	case *array.MonthInterval:
		return scalars(table.Interval.Type(), a, func(v arrow.MonthInterval) table.Duration { return table.Duration{Months: int32(v)} })
	case *array.MonthDayNanoInterval:
		return scalars(table.Interval.Type(), a, func(v arrow.MonthDayNanoInterval) table.Duration {
			return table.Duration{Months: v.Months, Days: v.Days, Micros: v.Nanoseconds / 1000}
		})
	case *array.List:
		lists := table.Lists{Extents: make([]table.Extent, a.Len()), Items: columnOf(a.ListValues())}
		for row := range lists.Extents {
			lo, hi := a.ValueOffsets(row)
			lists.Extents[row] = table.Extent{Lo: int32(lo), Hi: int32(hi)}
		}
		return table.NewLists(lists, nullsOf(a))
	case *array.Struct:
		columns, fields := make([]*table.Column, a.NumField()), make([]table.Field, a.NumField())
		for i, field := range a.DataType().(*arrow.StructType).Fields() {
			columns[i] = columnOf(a.Field(i))
			fields[i] = table.Field{Name: field.Name, Type: columns[i].Type()}
		}
		if len(columns) > 0 {
			return table.NewStructs(table.StructOf(fields...), columns, nullsOf(a))
		}
	}
	var texts table.TextBuilder
	for row := range values.Len() {
		texts.Add(values.ValueStr(row))
	}
	return texts.Column(nullsOf(values))
}

type arrayOf[T any] interface {
	arrow.Array
	Value(row int) T
}

func whole[T ~int8 | ~int16 | ~int32 | ~int64](kind table.Kind, a arrayOf[T]) *table.Column {
	return scalars(kind.Type(), a, func(v T) int64 { return int64(v) })
}

func scalars[T any, S table.Scalar](typ table.Type, a arrayOf[T], convert func(T) S) *table.Column {
	values := make([]S, a.Len())
	for row := range values {
		if a.IsValid(row) {
			values[row] = convert(a.Value(row))
		}
	}
	return table.New(typ, values, nullsOf(a))
}

func nullsOf(a arrow.Array) table.Bitmap {
	if a.NullN() == 0 {
		return nil
	}
	nulls := table.NewBitmap(a.Len())
	for row := range a.Len() {
		if a.IsNull(row) {
			nulls.Set(row)
		}
	}
	return nulls
}
