package fn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// typeSpellings gives the names of each kind, each between commas.
var typeSpellings = [...]string{
	table.Null:      "NULL",
	kBool:           "BOOLEAN,BOOL,LOGICAL",
	table.TinyInt:   "TINYINT,INT1",
	table.SmallInt:  "SMALLINT,INT2,INT16,SHORT",
	kInt:            "INTEGER,INT,INT4,INT32,SIGNED,INTEGRAL",
	kBigInt:         "BIGINT,INT8,INT64,LONG,OID",
	table.HugeInt:   "HUGEINT,INT128",
	table.UTinyInt:  "UTINYINT,UINT8",
	table.USmallInt: "USMALLINT,UINT16",
	table.UInteger:  "UINTEGER,UINT32",
	table.UBigInt:   "UBIGINT,UINT64",
	table.Decimal:   "DECIMAL,DEC,NUMERIC",
	table.Float:     "FLOAT,REAL,FLOAT4",
	kDouble:         "DOUBLE,DOUBLE PRECISION,FLOAT8",
	kText: "VARCHAR,TEXT,STRING,CHAR,BPCHAR,NVARCHAR,NCHAR,CHARACTER,CHARACTER VARYING,CHAR VARYING,NCHAR VARYING," +
		"NATIONAL CHAR,NATIONAL CHARACTER,NATIONAL CHAR VARYING,NATIONAL CHARACTER VARYING",
	kDate:        "DATE",
	kTime:        "TIME,TIME WITHOUT TIME ZONE",
	kStamp:       "TIMESTAMP,DATETIME,TIMESTAMP_US,TIMESTAMP WITHOUT TIME ZONE",
	kStampTZ:     "TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE",
	kInterval:    "INTERVAL",
	kList:        "LIST",
	table.Struct: "STRUCT,ROW,TUPLE",
}

// missingTypes are the types that DuckDB has and this engine lacks.
const missingTypes = "ARRAY,BIGNUM,BINARY,BIT,BIT VARYING,BITSTRING,BLOB,BYTEA,ENUM,GEOMETRY,GUID,JSON,MAP," +
	"TIME WITH TIME ZONE,TIMESTAMPTZ_NS,TIMESTAMP_MS,TIMESTAMP_NS,TIMESTAMP_S,TIMETZ,TIME_NS,TYPE," +
	"UHUGEINT,UINT128,UNION,UUID,VARBINARY,VARIANT,VARINT"

func listed(list, name string) bool {
	for entry := range strings.SplitSeq(list, ",") {
		if entry == name {
			return true
		}
	}
	return false
}

// ResolveType finds the type that a name stands for.
func ResolveType(name syntax.TypeName) (table.Type, error) {
	t, err := resolveType(name)
	return t, diag.At(name.Span, err)
}

func resolveType(name syntax.TypeName) (table.Type, error) {
	at := slices.IndexFunc(typeSpellings[:], func(list string) bool { return listed(list, name.Name) })
	switch kind := table.Kind(at); {
	case listed(missingTypes, name.Name):
		return table.Type{}, unsupported("the type %s", name.Name)
	case at < 0:
		return table.Type{}, invalid("There is no type named %s.", name.Name).Coded("unknown-type").
			Suggest(name.Name, strings.Split(strings.Join(typeSpellings[:], ","), ","))
	case kind == kList, kind == table.Struct:
		return resolveNested(kind, name)
	case kind == table.Decimal:
		return resolveDecimal(name.Params)
	case len(name.Params) == 0:
		return kind.Type(), nil
	default:
		return resolveSized(kind, name)
	}
}

func resolveDecimal(params []int) (table.Type, error) {
	if len(params) == 0 {
		return table.DecimalOf(18, 3), nil
	}
	t := table.DecimalOf(params[0], append(slices.Clip(params), 0)[1])
	if len(params) > 2 || t.Width < 1 || t.Width > table.MaxDecimalWidth || t.Scale < 0 || t.Scale > t.Width {
		return t, invalid("DECIMAL(width, scale) needs a width from 1 to 38 and a scale from 0 to the width.")
	}
	return t, nil
}

// resolveSized resolves a type with a number in parentheses, such as VARCHAR(20).
func resolveSized(kind table.Kind, name syntax.TypeName) (table.Type, error) {
	const floatBits, doubleBits = 24, 53
	switch size := name.Params[0]; {
	case len(name.Params) > 1:
	case kind == kText, kind == kInterval, kind == kStampTZ, kind == kStamp && size >= 4 && size <= 6,
		name.Name == "FLOAT" && size >= 1 && size <= floatBits:
		return kind.Type(), nil
	case name.Name == "FLOAT" && size >= 1 && size <= doubleBits:
		return kDouble.Type(), nil
	case kind == kStamp, kind == kTime:
		return table.Type{}, unsupported("the type %s(%d)", name.Name, size)
	}
	return table.Type{}, invalid("The type %s does not take this size in parentheses.", name.Name)
}

func resolveNested(kind table.Kind, name syntax.TypeName) (table.Type, error) {
	t := table.Type{Kind: kind}
	switch {
	case len(name.Params) > 0:
		return t, unsupported("arrays of a fixed size")
	case len(name.Fields) == 0:
		return t, invalid("The type %s needs the types of its parts.", name.Name).
			Hintf("Write a list as INTEGER[] and a struct as STRUCT(a INTEGER).")
	}
	for _, field := range name.Fields {
		fieldType, err := ResolveType(field.Type)
		if err != nil {
			return t, err
		}
		t.Fields = append(t.Fields, table.Field{Name: field.Name.Text, Type: fieldType})
	}
	return t, distinctFields(t)
}

func distinctFields(t table.Type) error {
	seen := map[string]bool{}
	for _, field := range t.Fields {
		name := strings.ToLower(field.Name)
		if name != "" && seen[name] {
			return invalid("The struct has two fields named %s.", field.Name)
		}
		seen[name] = true
	}
	return nil
}

// Literal gives a constant its type and value.
func Literal(literal *syntax.Literal) (Arg, error) {
	value, adapts := table.Nulls(table.Null.Type(), 1), false
	switch literal.Kind {
	case syntax.NullLiteral:
	case syntax.BoolLiteral:
		value = table.Value(kBool.Type(), literal.Text == "true")
	case syntax.StringLiteral:
		value, adapts = textValue(literal.Text), true
	case syntax.NumberLiteral:
		var err error
		if value, err = numberLiteral(literal.Text); err != nil {
			return Arg{}, diag.At(literal.Span, err)
		}
		adapts = value.Type().IsInteger()
	}
	return Arg{Type: value.Type(), Const: value, Literal: adapts}, nil
}

func numberLiteral(text string) (*table.Column, error) {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	width := len(whole) + len(fraction)
	switch {
	case strings.ContainsAny(text, "eE"), hasPoint && width > table.MaxDecimalWidth:
		return Cast(textValue(text), kDouble.Type(), false)
	case hasPoint:
		return Cast(textValue(text), table.DecimalOf(width, len(fraction)), false)
	}
	if value, ok := parseExact(text, 0); ok {
		for _, kind := range []table.Kind{kInt, kBigInt, table.HugeInt} {
			if boundsOf(kind.Type()).holds(value) {
				return table.Value(kind.Type(), value), nil
			}
		}
	}
	return nil, unsupported("whole numbers too large for HUGEINT")
}
