package spark

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// pieceBytes is about the size of one message. Spark takes up to 128 MB, and proxies in front of it often far less.
const pieceBytes = 3 << 20

var arrowTypes = map[table.Kind]arrow.DataType{
	table.Null: arrow.Null, table.Boolean: arrow.FixedWidthTypes.Boolean, table.Varchar: arrow.BinaryTypes.String,
	table.TinyInt: arrow.PrimitiveTypes.Int8, table.SmallInt: arrow.PrimitiveTypes.Int16, table.Integer: arrow.PrimitiveTypes.Int32, table.BigInt: arrow.PrimitiveTypes.Int64,
	table.Float: arrow.PrimitiveTypes.Float32, table.Double: arrow.PrimitiveTypes.Float64,
	table.Date: arrow.FixedWidthTypes.Date32, table.Timestamp: arrow.FixedWidthTypes.Timestamp_us, table.Interval: arrow.FixedWidthTypes.Duration_us,
}

func arrowType(t spark.Type) arrow.DataType {
	switch {
	case t.IsMonths():
		return arrow.FixedWidthTypes.MonthInterval
	case t.Kind == table.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Width), Scale: int32(t.Scale)}
	case t.Kind == table.List:
		return arrow.ListOf(arrowType(t.Item()))
	case t.Kind == table.Struct:
		fields := make([]arrow.Field, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = arrow.Field{Name: field.Name, Type: arrowType(field.Type), Nullable: true}
		}
		return arrow.StructOf(fields...)
	}
	return arrowTypes[t.Kind]
}

// columnName is what a column is called on the way, since a table's own names may be anything.
func columnName(i int) string { return "c" + strconv.Itoa(i) }

// encode writes a table as Arrow streams of about pieceBytes each. There is at least one.
func encode(t *table.Table, fields []spark.Field) (pieces [][]byte, err error) {
	columns, described := make([]*table.Column, len(fields)), make([]arrow.Field, len(fields))
	for i, field := range fields {
		described[i] = arrow.Field{Name: columnName(i), Type: arrowType(field.Type), Nullable: true}
		if columns[i], err = fn.Cast(t.Columns[i], field.Type.Storage(), false); err != nil {
			return nil, fmt.Errorf("%s has a value that does not fit Spark's %s", phrase.Code(field.Name), field.Type.SQL())
		}
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(described, nil))
	defer builder.Release()
	for row := 0; row < t.Len() || pieces == nil; {
		var w writer
		for ; row < t.Len() && w.bytes < pieceBytes; row++ {
			for i, column := range columns {
				if w.add(builder.Field(i), column, row); w.unfit != nil {
					return nil, fmt.Errorf("%s holds %s, and %w", phrase.Code(fields[i].Name), phrase.Code(phrase.Clip(column.String(row), 60)), w.unfit)
				}
			}
		}
		var piece bytes.Buffer
		stream := ipc.NewWriter(&piece, ipc.WithSchema(builder.Schema()))
		if err := errors.Join(stream.Write(builder.NewRecordBatch()), stream.Close()); err != nil {
			return nil, err
		}
		pieces = append(pieces, piece.Bytes())
	}
	return pieces, nil
}

var (
	errInfinite = errors.New("Spark has no infinite dates")                                           //nolint:staticcheck // a proper noun
	errMonths   = errors.New("Spark's intervals of days have no months and at most 106,751,991 days") //nolint:staticcheck // a proper noun
)

// writer appends values to Arrow's builders.
type writer struct {
	bytes int   // about how many it has written
	unfit error // why some value has no like in Spark
}

func (w *writer) add(builder array.Builder, c *table.Column, row int) {
	if w.bytes += 8; c.IsNull(row) {
		builder.AppendNull()
		return
	}
	switch b := builder.(type) {
	case *array.BooleanBuilder:
		b.Append(c.Bools()[row])
	case *array.Int8Builder:
		b.Append(int8(c.Ints()[row]))
	case *array.Int16Builder:
		b.Append(int16(c.Ints()[row]))
	case *array.Int32Builder:
		b.Append(int32(c.Ints()[row]))
	case *array.Int64Builder:
		b.Append(c.Ints()[row])
	case *array.Float32Builder:
		b.Append(float32(c.Floats()[row]))
	case *array.Float64Builder:
		b.Append(c.Floats()[row])
	case *array.Decimal128Builder:
		if w.bytes += 8; c.IsWide() {
			b.Append(decimal128.New(c.Wides()[row].Hi, c.Wides()[row].Lo))
		} else {
			b.Append(decimal128.FromI64(c.Ints()[row]))
		}
	case *array.StringBuilder:
		w.bytes += len(c.Text().At(row))
		b.Append(c.Text().At(row))
	case *array.Date32Builder:
		b.Append(arrow.Date32(w.finite(c.Ints()[row], table.InfiniteDate)))
	case *array.TimestampBuilder:
		b.Append(arrow.Timestamp(w.finite(c.Ints()[row], table.InfiniteTimestamp)))
	case *array.MonthIntervalBuilder:
		b.Append(arrow.MonthInterval(c.Intervals()[row].Months))
	case *array.DurationBuilder:
		micros, fits := c.Intervals()[row].Length().Int64()
		if b.Append(arrow.Duration(micros)); !fits || c.Intervals()[row].Months != 0 {
			w.unfit = errMonths
		}
	case *array.ListBuilder:
		b.Append(true)
		for lists, item := c.Lists(), c.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			w.add(b.ValueBuilder(), lists.Items, int(item))
		}
	case *array.StructBuilder:
		b.Append(true)
		for i, field := range c.Fields() {
			w.add(b.FieldBuilder(i), field, row)
		}
	default:
		builder.AppendNull() // the type of a bare NULL
	}
}

func (w *writer) finite(value, infinite int64) int64 {
	if value == infinite || value == -infinite {
		w.unfit = errInfinite
	}
	return value
}
