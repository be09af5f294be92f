package load

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/windownotebook/window-notebook/engine/table"
)

// leaf is a Parquet column's entries: one for each value, NULL and empty list.
type leaf struct {
	values                   *table.Column
	repetitions, definitions []byte // only if it lies in a list or a struct
	truncated                bool   // it had nanoseconds
}

// sink builds a column from batches of values.
type sink struct {
	add    func(batch []parquet.Value)
	finish func(nulls table.Bitmap) *table.Column
}

func readLeaf(node *parquet.Column, rows int) (l leaf, err error) {
	defer recoverDamage(Parquet, &err)
	const mostReserved = 1 << 24 // the count of rows is only the file's claim
	into, err := l.sinkFor(node, min(rows, mostReserved))
	if err != nil {
		return l, err
	}
	pages := node.Pages()
	defer func() { _ = pages.Close() }()
	nested, batch, count := node.Depth() > 1 || node.Repeated(), make([]parquet.Value, 1024), 0
	var nulls table.Bitmap
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			l.values = into.finish(nulls)
			return l, nil
		}
		if err != nil {
			return l, damaged(Parquet, err)
		}
		if err := checkShape(count+int(page.NumValues()), 1); err != nil {
			return l, err
		}
		for values := page.Values(); !errors.Is(err, io.EOF); {
			var n int
			if n, err = values.ReadValues(batch); !errors.Is(err, io.EOF) && (err != nil || n == 0) {
				return l, damaged(Parquet, cmp.Or(err, io.ErrNoProgress))
			}
			nulls = append(nulls, make(table.Bitmap, (count+n+63)/64-len(nulls))...)
			for i := range batch[:n] {
				if batch[i].IsNull() {
					nulls.Set(count + i)
				}
				if nested {
					l.repetitions, l.definitions = append(l.repetitions, byte(batch[i].RepetitionLevel())), append(l.definitions, byte(batch[i].DefinitionLevel()))
				}
			}
			into.add(batch[:n])
			count += n
		}
		parquet.Release(page)
	}
}

func sinkOf[T table.Scalar](typ table.Type, rows int, convert func(parquet.Value) T) sink {
	values := make([]T, 0, rows)
	return sink{
		add: func(batch []parquet.Value) {
			for _, value := range batch {
				var converted T
				if !value.IsNull() {
					converted = convert(value)
				}
				values = append(values, converted)
			}
		},
		finish: func(nulls table.Bitmap) *table.Column { return table.New(typ, values, nulls) },
	}
}

var integerKinds = map[format.IntType]table.Kind{
	{BitWidth: 8, IsSigned: true}: table.TinyInt, {BitWidth: 16, IsSigned: true}: table.SmallInt,
	{BitWidth: 8}: table.UTinyInt, {BitWidth: 16}: table.USmallInt,
}

func narrow(value parquet.Value) int64 { return int64(value.Int32()) }

// sinkFor gives a column the type that DuckDB would, or text for one that the native engine lacks.
func (l *leaf) sinkFor(node *parquet.Column, rows int) (sink, error) {
	var logical format.LogicalTypeValue
	if annotated := node.Type().LogicalType(); annotated != nil {
		logical = annotated.Value
	}
	switch logical := logical.(type) {
	case *format.NullType:
		return sinkOf(table.Integer.Type(), rows, narrow), nil
	case *format.DateType:
		return sinkOf(table.Date.Type(), rows, narrow), nil
	case *format.TimeType:
		return sinkOf(table.Time.Type(), rows, l.micros(logical.Unit)), nil
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return sinkOf(table.TimestampTZ.Type(), rows, l.micros(logical.Unit)), nil
		}
		return sinkOf(table.Timestamp.Type(), rows, l.micros(logical.Unit)), nil
	case *format.DecimalType:
		return decimalSink(node, int(logical.Precision), int(logical.Scale), rows)
	case *format.UUIDType:
		return textSink(rows, func(id string) string {
			return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}), nil
	case *format.IntType:
		switch kind, small := integerKinds[*logical]; {
		case small:
			return sinkOf(kind.Type(), rows, narrow), nil
		case !logical.IsSigned && logical.BitWidth == 32:
			return sinkOf(table.UInteger.Type(), rows, func(v parquet.Value) int64 { return int64(v.Uint32()) }), nil
		case !logical.IsSigned:
			return sinkOf(table.UBigInt.Type(), rows, func(v parquet.Value) table.Int128 { return table.Int128{Lo: v.Uint64()} }), nil
		}
	}
	if converted := node.Type().ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return sinkOf(table.Interval.Type(), rows, func(v parquet.Value) table.Duration {
			part := func(i int) uint32 { return binary.LittleEndian.Uint32(v.ByteArray()[4*i:]) }
			return table.Duration{Months: int32(part(0)), Days: int32(part(1)), Micros: int64(part(2)) * 1000}
		}), nil
	}
	return l.physicalSink(node.Type().Kind(), rows), nil
}

func (l *leaf) physicalSink(kind parquet.Kind, rows int) sink {
	switch kind {
	case parquet.Boolean:
		return sinkOf(table.Boolean.Type(), rows, parquet.Value.Boolean)
	case parquet.Int32:
		return sinkOf(table.Integer.Type(), rows, narrow)
	case parquet.Int64:
		return sinkOf(table.BigInt.Type(), rows, parquet.Value.Int64)
	case parquet.Float:
		return sinkOf(table.Float.Type(), rows, func(v parquet.Value) float64 { return float64(v.Float()) })
	case parquet.Double:
		return sinkOf(table.Double.Type(), rows, parquet.Value.Double)
	case parquet.Int96: // Spark's timestamp: nanoseconds of the day, and a Julian day
		const julian1970 = 2_440_588
		return sinkOf(table.Timestamp.Type(), rows, func(v parquet.Value) int64 {
			parts := v.Int96()
			return (int64(parts[2])-julian1970)*table.MicrosPerDay + l.fromNanos(int64(parts[1])<<32|int64(parts[0]))
		})
	}
	return textSink(rows, escapeBinary)
}

func (l *leaf) micros(unit format.TimeUnit) func(parquet.Value) int64 {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return func(v parquet.Value) int64 { return v.Int64() * 1000 }
	case *format.NanoSeconds:
		return func(v parquet.Value) int64 { return l.fromNanos(v.Int64()) }
	}
	return parquet.Value.Int64
}

func (l *leaf) fromNanos(nanos int64) int64 {
	l.truncated = l.truncated || nanos%1000 != 0
	return floorDivide(nanos, 1000)
}

func decimalSink(node *parquet.Column, width, scale, rows int) (sink, error) {
	if width < 1 || width > table.MaxDecimalWidth || scale < 0 || scale > width {
		return sink{}, problemf("the column %.40q is a DECIMAL(%d,%d), and the engines hold at most %d digits", node.Name(), width, scale, table.MaxDecimalWidth)
	}
	typ := table.DecimalOf(width, scale)
	switch node.Type().Kind() {
	case parquet.Int32:
		return sinkOf(typ, rows, narrow), nil
	case parquet.Int64:
		return sinkOf(typ, rows, parquet.Value.Int64), nil
	}
	if width <= narrowDigits {
		return sinkOf(typ, rows, func(v parquet.Value) int64 { return int64(bigEndian(v).Lo) }), nil
	}
	return sinkOf(typ, rows, bigEndian), nil
}

// bigEndian reads two's complement of any length.
func bigEndian(value parquet.Value) (n table.Int128) {
	for i, part := range value.ByteArray() {
		if i == 0 && part >= 0x80 {
			n = table.Wide(-1)
		}
		n = table.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(part)}
	}
	return n
}

// textSink applies show to each distinct value.
func textSink(rows int, show func(stored string) string) sink {
	var text table.TextBuilder
	text.Reserve(rows)
	return sink{
		add: func(batch []parquet.Value) {
			for i := range batch {
				stored := batch[i].ByteArray()
				text.Add(unsafe.String(unsafe.SliceData(stored), len(stored))) // Add copies it
			}
		},
		finish: func(nulls table.Bitmap) *table.Column {
			stored := text.Column(nulls).Text()
			shown := make([]string, len(stored.Dict))
			for i, value := range stored.Dict {
				if value != "" {
					shown[i] = show(value)
				}
			}
			return table.NewText(table.Text{Codes: stored.Codes, Dict: shown}, nulls)
		},
	}
}

// escapeBinary writes bytes that are not text as DuckDB prints a BLOB.
func escapeBinary(stored string) string {
	if utf8.ValidString(stored) {
		return stored
	}
	var text strings.Builder
	for _, char := range []byte(stored) {
		if char < ' ' || char > '~' || char == '\\' || char == '\'' || char == '"' {
			fmt.Fprintf(&text, `\x%02X`, char)
		} else {
			text.WriteByte(char)
		}
	}
	return text.String()
}
