// Package spark has what is Spark's own about values: its types, how it writes them, and its errors.
// The binder applies them when a statement's dialect is syntax.Spark.
package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Type is a Spark type, and whether its values may be NULL.
type Type struct {
	Kind         table.Kind // List is an array, Varchar a string, and Null void
	Width, Scale int        // of a decimal
	From, To     Unit       // the fields of an interval
	Fields       []Field    // of a struct; an array has one, with no name
	Vector       bool       // an array of doubles that is a vector of pyspark.ml
	Nullable     bool
}

// Field is a column, or a part of a struct.
type Field struct {
	Name string
	Type Type
}

// Unit is a field of an interval.
type Unit uint8

// The units. An interval has either the first two or the others.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

var unitNames = []string{"year", "month", "day", "hour", "minute", "second"}

// String is the unit's name, in lower case.
func (u Unit) String() string { return unitNames[u] }

// Of is the type of a kind with no parameters, never NULL.
func Of(kind table.Kind) Type { return Type{Kind: kind} }

// Decimal is decimal(width, scale).
func Decimal(width, scale int) Type { return Type{Kind: table.Decimal, Width: width, Scale: scale} }

// Interval is the interval with the fields from one unit to another.
func Interval(from, to Unit) Type { return Type{Kind: table.Interval, From: from, To: to} }

// Array is the type of arrays of item.
func Array(item Type) Type { return Type{Kind: table.List, Fields: []Field{{Type: item}}} }

// Struct is the type of structs with these fields.
func Struct(fields ...Field) Type { return Type{Kind: table.Struct, Fields: fields} }

// Item is the type of an array's items.
func (t Type) Item() Type { return t.Fields[0].Type }

// OrNull is the type, made nullable if that is asked.
func (t Type) OrNull(nullable bool) Type {
	t.Nullable = t.Nullable || nullable
	return t
}

// NotNull is the type of the values that are not NULL.
func (t Type) NotNull() Type {
	t.Nullable = false
	return t
}

// AllNullable makes the type and all its parts nullable, as a stored table's are.
func (t Type) AllNullable() Type {
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = t.Fields[i].Type.AllNullable()
	}
	return t.OrNull(true)
}

// Storage is the engine's type that holds the values.
func (t Type) Storage() table.Type {
	stored := table.Type{Kind: t.Kind, Width: t.Width, Scale: t.Scale}
	for _, field := range t.Fields {
		stored.Fields = append(stored.Fields, table.Field{Name: field.Name, Type: field.Type.Storage()})
	}
	return stored
}

// nearest gives the Spark type for each of the engine's that Spark lacks.
var nearest = map[table.Kind]Type{
	table.UTinyInt: Of(table.SmallInt), table.USmallInt: Of(table.Integer), table.UInteger: Of(table.BigInt), table.UBigInt: Decimal(20, 0),
	table.HugeInt: Decimal(table.MaxDecimalWidth, 0), table.TimestampTZ: Of(table.Timestamp), table.Time: Of(table.Varchar), table.Interval: Interval(Day, Second),
}

// TypeOf is how Spark sees a column that was not made in Spark.
func TypeOf(stored table.Type) Type {
	t, lacking := nearest[stored.Kind]
	if !lacking {
		t = Type{Kind: stored.Kind, Width: stored.Width, Scale: stored.Scale}
	}
	for _, field := range stored.Fields {
		t.Fields = append(t.Fields, Field{field.Name, TypeOf(field.Type)})
	}
	return t.OrNull(true)
}

// Equal reports whether two types are the same, also in what may be NULL.
func (t Type) Equal(u Type) bool {
	return t.Nullable == u.Nullable && t.Kind == u.Kind && t.Width == u.Width && t.Scale == u.Scale && t.From == u.From && t.To == u.To && t.Vector == u.Vector &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// Like reports whether two types are the same but for what may be NULL.
func (t Type) Like(u Type) bool { return t.AllNullable().Equal(u.AllNullable()) }

// IsIntegral reports whether the type is tinyint, smallint, int or bigint.
func (t Type) IsIntegral() bool { return t.Kind.Type().IsInteger() }

// IsFloat reports whether the type is float or double.
func (t Type) IsFloat() bool { return t.Kind == table.Float || t.Kind == table.Double }

// IsNumeric reports whether the type is integral, a decimal or a float.
func (t Type) IsNumeric() bool { return t.IsIntegral() || t.IsFloat() || t.Kind == table.Decimal }

// IsDatetime reports whether the type is date or timestamp.
func (t Type) IsDatetime() bool { return t.Kind == table.Date || t.Kind == table.Timestamp }

// IsMonths reports whether the type is an interval of years and months.
func (t Type) IsMonths() bool { return t.Kind == table.Interval && t.From <= Month }

// IsAtomic reports whether the type has no parts.
func (t Type) IsAtomic() bool { return t.Kind != table.List && t.Kind != table.Struct }

// typeNames gives each kind's name in dtypes and, where it is another, in printSchema.
var typeNames = map[table.Kind][2]string{
	table.Null: {"void"}, table.Boolean: {"boolean"}, table.TinyInt: {"tinyint", "byte"}, table.SmallInt: {"smallint", "short"},
	table.Integer: {"int", "integer"}, table.BigInt: {"bigint", "long"}, table.Float: {"float"}, table.Double: {"double"},
	table.Varchar: {"string"}, table.Date: {"date"}, table.Timestamp: {"timestamp"}, table.List: {"", "array"}, table.Struct: {"", "struct"},
}

// String is the type as dtypes and simpleString write it, such as "array<bigint>".
func (t Type) String() string {
	return t.spelt(func(name string) string { return name + ":" }, ",", strings.ToLower)
}

// SQL is the type as Spark SQL writes it, such as "ARRAY<BIGINT>".
func (t Type) SQL() string {
	return t.spelt(func(name string) string { return syntax.Spark.Identifier(name) + ": " }, ", ", strings.ToUpper)
}

func (t Type) spelt(label func(string) string, comma string, inCase func(string) string) string {
	switch {
	case t.Vector:
		return inCase("vector")
	case t.Kind == table.Decimal:
		return inCase(fmt.Sprintf("decimal(%d,%d)", t.Width, t.Scale))
	case t.Kind == table.Interval:
		return inCase("interval " + t.units())
	case t.Kind == table.List:
		return inCase("array<") + t.Item().spelt(label, comma, inCase) + ">"
	case t.Kind == table.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = label(field.Name) + field.Type.spelt(label, comma, inCase)
		}
		return inCase("struct<") + strings.Join(fields, comma) + ">"
	}
	return inCase(typeNames[t.Kind][0])
}

func (t Type) units() string {
	if t.From == t.To {
		return t.From.String()
	}
	return t.From.String() + " to " + t.To.String()
}

// Name is the type as printSchema writes it, such as "long" or "array".
func (t Type) Name() string {
	if name := typeNames[t.Kind][1]; name != "" && !t.Vector {
		return name
	}
	return t.String()
}
