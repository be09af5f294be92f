package download

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	rowsInBatch      = 1 << 12
	rowsInGroup      = 1 << 19
	narrowestDecimal = 10 // a decimal of fewer digits is stored in 32 bits
	widestInt64      = 18 // digits
)

// Parquet writes a table with its types. A type that Parquet cannot hold exactly becomes text.
func Parquet(t *table.Table) ([]byte, error) {
	if len(t.Columns) == 0 {
		return nil, errors.New("a Parquet file needs at least one column")
	}
	var s shredder
	root, fields := s.group(t.Names, t.Columns, 0, 0)
	var out bytes.Buffer
	writer := parquet.NewWriter(&out, parquet.NewSchema("result", root), parquet.Compression(&parquet.Snappy))
	for lo := 0; lo < t.Len(); lo += rowsInBatch {
		for _, field := range fields {
			for row := lo; row < min(lo+rowsInBatch, t.Len()); row++ {
				field(row, 0)
			}
		}
		for leaf, column := range writer.ColumnWriters() {
			if _, err := column.WriteRowValues(s.leaves[leaf]); err != nil {
				return nil, err
			}
			s.leaves[leaf] = s.leaves[leaf][:0]
		}
		if (lo+rowsInBatch)%rowsInGroup == 0 {
			if err := writer.Flush(); err != nil {
				return nil, err
			}
		}
	}
	err := writer.Close()
	return out.Bytes(), err
}

// shredder takes nested values apart into Parquet's leaf columns.
type shredder struct{ leaves [][]parquet.Value }

// shred adds one row of a column to its leaves, at a repetition level.
type shred func(row, repetition int)

// column gives the schema of a column that stands inside defined optional or repeated nodes, of which lists are repeated.
func (s *shredder) column(c *table.Column, defined, lists int) (parquet.Node, shred) {
	first := len(s.leaves)
	node, present := s.value(c, defined+1, lists)
	absent := s.nothing(first, defined)
	return parquet.Optional(node), func(row, repetition int) {
		if c.IsNull(row) {
			absent(row, repetition)
		} else {
			present(row, repetition)
		}
	}
}

// nothing marks a NULL or an empty list in the leaves from first up to the newest.
func (s *shredder) nothing(first, defined int) shred {
	end := len(s.leaves)
	return func(_, repetition int) {
		for leaf := first; leaf < end; leaf++ {
			s.leaves[leaf] = append(s.leaves[leaf], parquet.NullValue().Level(repetition, defined, leaf))
		}
	}
}

// value is column for the rows that are not NULL.
func (s *shredder) value(c *table.Column, defined, lists int) (parquet.Node, shred) {
	first := len(s.leaves)
	switch typ := c.Type(); {
	case typ.Kind == table.List:
		node, item := s.column(c.Lists().Items, defined+1, lists+1)
		empty, extents := s.nothing(first, defined), c.Lists().Extents
		return parquet.List(node), func(row, repetition int) {
			if extents[row].Lo == extents[row].Hi {
				empty(row, repetition)
			}
			for at := extents[row].Lo; at < extents[row].Hi; at, repetition = at+1, lists+1 {
				item(int(at), repetition)
			}
		}
	case typ.Kind == table.Struct && len(typ.Fields) > 0:
		names := make([]string, len(typ.Fields))
		for i, field := range typ.Fields {
			names[i] = field.Name
		}
		node, fields := s.group(names, c.Fields(), defined, lists)
		return node, func(row, repetition int) {
			for _, field := range fields {
				field(row, repetition)
			}
		}
	}
	node, valueAt := scalar(c)
	s.leaves = append(s.leaves, nil)
	return node, func(row, repetition int) {
		s.leaves[first] = append(s.leaves[first], valueAt(row).Level(repetition, defined, first))
	}
}

func (s *shredder) group(names []string, columns []*table.Column, defined, lists int) (parquet.Node, []shred) {
	node, fields := orderedGroup{parquet.Group{}, distinct(names)}, make([]shred, len(columns))
	for i, column := range columns {
		node.Group[node.names[i]], fields[i] = s.column(column, defined, lists)
	}
	return node, fields
}

// orderedGroup keeps its fields in the order given. A parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	names []string
}

// Fields implements parquet.Node.
func (g orderedGroup) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(g.names))
	for i, name := range g.names {
		fields[i] = parquet.Group{name: g.Group[name]}.Fields()[0]
	}
	return fields
}

// distinct numbers the names that are missing or, in any letter case, repeated.
func distinct(names []string) []string {
	unique, taken, repeats := make([]string, len(names)), map[string]bool{}, map[string]int{}
	for i, name := range names {
		name = cmp.Or(name, fmt.Sprintf("v%d", i+1))
		for unique[i] = name; taken[strings.ToLower(unique[i])]; {
			repeats[name]++
			unique[i] = fmt.Sprintf("%s_%d", name, repeats[name])
		}
		taken[strings.ToLower(unique[i])] = true
	}
	return unique
}

// integerNodes are the types that are stored as they lie in memory.
var integerNodes = map[table.Kind]parquet.Node{
	table.TinyInt: parquet.Int(8), table.SmallInt: parquet.Int(16), table.Integer: parquet.Int(32), table.BigInt: parquet.Int(64),
	table.UTinyInt: parquet.Uint(8), table.USmallInt: parquet.Uint(16), table.UInteger: parquet.Uint(32),
	table.Date: parquet.Date(), table.Time: parquet.TimeAdjusted(parquet.Microsecond, false),
	table.Timestamp:   parquet.TimestampAdjusted(parquet.Microsecond, false),
	table.TimestampTZ: parquet.TimestampAdjusted(parquet.Microsecond, true),
}

func scalar(c *table.Column) (parquet.Node, func(row int) parquet.Value) {
	switch typ := c.Type(); {
	case typ.Kind == table.Null:
		return parquet.Int(32), nil // every row is NULL
	case integerNodes[typ.Kind] != nil:
		return integers(integerNodes[typ.Kind], c.Ints())
	case typ.Kind == table.Decimal && typ.Width < narrowestDecimal:
		return integers(parquet.Decimal(typ.Scale, typ.Width, parquet.Int32Type), c.Ints())
	case typ.Kind == table.Decimal && typ.Width <= widestInt64:
		return integers(parquet.Decimal(typ.Scale, typ.Width, parquet.Int64Type), c.Ints())
	case typ.Kind == table.Decimal, typ.Kind == table.HugeInt && fitsDecimal(c):
		values := c.Wides()
		return parquet.Decimal(typ.Scale, cmp.Or(typ.Width, table.MaxDecimalWidth), parquet.FixedLenByteArrayType(16)), func(row int) parquet.Value {
			high := binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(values[row].Hi))
			return parquet.FixedLenByteArrayValue(binary.BigEndian.AppendUint64(high, values[row].Lo))
		}
	case typ.Kind == table.UBigInt:
		values := c.Wides()
		return parquet.Uint(64), func(row int) parquet.Value { return parquet.Int64Value(int64(values[row].Lo)) }
	case typ.Kind == table.Boolean:
		return parquet.Leaf(parquet.BooleanType), func(row int) parquet.Value { return parquet.BooleanValue(c.Bools()[row]) }
	case typ.Kind == table.Float:
		return parquet.Leaf(parquet.FloatType), func(row int) parquet.Value { return parquet.FloatValue(float32(c.Floats()[row])) }
	case typ.Kind == table.Double:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(c.Floats()[row]) }
	}
	// The library's default encoding of text is one that some readers lack.
	return parquet.Encoded(parquet.String(), &parquet.Plain), func(row int) parquet.Value { return parquet.ByteArrayValue(c.Append([]byte{}, row)) }
}

func integers(node parquet.Node, values []int64) (parquet.Node, func(row int) parquet.Value) {
	if node.Type().Kind() == parquet.Int32 {
		return node, func(row int) parquet.Value { return parquet.Int32Value(int32(values[row])) }
	}
	return node, func(row int) parquet.Value { return parquet.Int64Value(values[row]) }
}

func fitsDecimal(c *table.Column) bool {
	least, greatest := table.DecimalOf(table.MaxDecimalWidth, 0).Bounds()
	return !c.IsWide() || !slices.ContainsFunc(c.Wides(), func(v table.Int128) bool { return v.Cmp(least) < 0 || v.Cmp(greatest) > 0 })
}
