// Package table holds SQL types and immutable columns.
//
// Many types share few layouts, so that a kernel is written per layout and not
// per type; see Layout. Nothing may write to a slice after handing it to a
// column, or to a slice that a column hands out.
package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds, named as DuckDB names them.
const (
	Null Kind = iota // the type of a bare NULL
	Boolean
	TinyInt
	SmallInt
	Integer
	BigInt
	HugeInt
	UTinyInt
	USmallInt
	UInteger
	UBigInt
	Decimal // stored as the value times 10^Scale
	Float   // stored as a float64 that a float32 holds exactly
	Double
	Varchar
	Date        // days since 1970-01-01
	Time        // microseconds since midnight
	Timestamp   // microseconds since 1970-01-01
	TimestampTZ // as Timestamp; the time zone is always UTC
	Interval
	List
	Struct
)

// Layout is how a type's values lie in memory.
type Layout uint8

// The layouts, each with the Column method that reads it.
const (
	IntLayout      Layout = iota // Ints, or Wides for a column that IsWide
	BoolLayout                   // Bools
	FloatLayout                  // Floats
	TextLayout                   // Text
	IntervalLayout               // Intervals
	ListLayout                   // Lists
	StructLayout                 // Fields
)

var kinds = [...]struct {
	name     string
	layout   Layout
	min, max Int128 // of the integer kinds
}{
	Null:        {name: `"NULL"`},
	Boolean:     {name: "BOOLEAN", layout: BoolLayout},
	TinyInt:     {name: "TINYINT", min: Wide(math.MinInt8), max: Wide(math.MaxInt8)},
	SmallInt:    {name: "SMALLINT", min: Wide(math.MinInt16), max: Wide(math.MaxInt16)},
	Integer:     {name: "INTEGER", min: Wide(math.MinInt32), max: Wide(math.MaxInt32)},
	BigInt:      {name: "BIGINT", min: Wide(math.MinInt64), max: Wide(math.MaxInt64)},
	HugeInt:     {name: "HUGEINT", min: Int128{Hi: math.MinInt64}, max: Int128{Hi: math.MaxInt64, Lo: math.MaxUint64}},
	UTinyInt:    {name: "UTINYINT", max: Wide(math.MaxUint8)},
	USmallInt:   {name: "USMALLINT", max: Wide(math.MaxUint16)},
	UInteger:    {name: "UINTEGER", max: Wide(math.MaxUint32)},
	UBigInt:     {name: "UBIGINT", max: Int128{Lo: math.MaxUint64}},
	Decimal:     {name: "DECIMAL"},
	Float:       {name: "FLOAT", layout: FloatLayout},
	Double:      {name: "DOUBLE", layout: FloatLayout},
	Varchar:     {name: "VARCHAR", layout: TextLayout},
	Date:        {name: "DATE"},
	Time:        {name: "TIME"},
	Timestamp:   {name: "TIMESTAMP"},
	TimestampTZ: {name: "TIMESTAMP WITH TIME ZONE"},
	Interval:    {name: "INTERVAL", layout: IntervalLayout},
	List:        {name: "LIST", layout: ListLayout},
	Struct:      {name: "STRUCT", layout: StructLayout},
}

// MaxDecimalWidth is the most digits that a DECIMAL has.
const MaxDecimalWidth = 38

// Type is a SQL type. Compare two with Equal.
type Type struct {
	Kind         Kind
	Width, Scale int     // of a Decimal
	Fields       []Field // of a Struct, unnamed in a tuple; a List has one, its items
}

// Field is a part of a struct.
type Field struct {
	Name string
	Type Type
}

// Type is the type of a kind that has no parameters.
func (k Kind) Type() Type { return Type{Kind: k} }

// DecimalOf is DECIMAL(width, scale).
func DecimalOf(width, scale int) Type { return Type{Kind: Decimal, Width: width, Scale: scale} }

// ListOf is the type of lists of item.
func ListOf(item Type) Type { return Type{Kind: List, Fields: []Field{{Type: item}}} }

// StructOf is the type of structs with these fields.
func StructOf(fields ...Field) Type { return Type{Kind: Struct, Fields: fields} }

// Item is the type of a list's items.
func (t Type) Item() Type { return t.Fields[0].Type }

// Layout is how values of t are stored.
func (t Type) Layout() Layout { return kinds[t.Kind].layout }

// IsInteger reports whether t is a whole-number type, signed or not.
func (t Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= UBigInt }

// IsExact reports whether t is an integer type or a DECIMAL.
func (t Type) IsExact() bool { return t.IsInteger() || t.Kind == Decimal }

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Layout() == FloatLayout }

// IsNumeric reports whether t is any kind of number.
func (t Type) IsNumeric() bool { return t.IsExact() || t.IsFloat() }

// IsTemporal reports whether t is a date, a time or a timestamp.
func (t Type) IsTemporal() bool { return t.Kind >= Date && t.Kind <= TimestampTZ }

// IsTuple reports whether t is a struct whose fields have no names.
func (t Type) IsTuple() bool { return t.Kind == Struct && len(t.Fields) > 0 && t.Fields[0].Name == "" }

// Bounds gives the least and the greatest stored value of an exact type.
func (t Type) Bounds() (least, greatest Int128) {
	if t.Kind != Decimal {
		return kinds[t.Kind].min, kinds[t.Kind].max
	}
	greatest, _ = Pow10(t.Width).Sub(Wide(1))
	return greatest.Neg(), greatest
}

// Equal reports whether t and u are the same type.
func (t Type) Equal(u Type) bool {
	return t.Kind == u.Kind && t.Width == u.Width && t.Scale == u.Scale &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// String is the type's name as DuckDB prints it. It is also valid SQL.
func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Width, t.Scale)
	case List:
		return t.Item().String() + "[]"
	case Struct:
		name, parts := "STRUCT", make([]string, len(t.Fields))
		for i, field := range t.Fields {
			if parts[i] = field.Type.String(); t.IsTuple() {
				name = "TUPLE"
			} else {
				parts[i] = syntax.QuoteName(field.Name) + " " + parts[i]
			}
		}
		return name + "(" + strings.Join(parts, ", ") + ")"
	default:
		return kinds[t.Kind].name
	}
}
