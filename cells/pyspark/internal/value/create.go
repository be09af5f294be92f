package value

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Create makes the columns of createDataFrame. The schema is None, a list of names, a string or a DataType.
func Create(in *py.Interp, records []py.Value, schema py.Value, verify bool) ([]spark.Field, []*table.Column) {
	w := writer{in, func(v py.Value) string {
		if _, ok := v.(bool); ok {
			return strings.ToLower(in.Str(v))
		}
		return in.Str(v)
	}}
	for _, record := range records {
		if _, ok := record.(*py.Instance); ok {
			py.Refuse("rows that are instances of %s; write them as tuples, dicts or Rows", py.TypeName(record))
		}
	}
	if names, isList := py.AsSequence(schema); isList || schema == nil {
		fields := inferSchema(in, records, mapped(names, py.ToString))
		columns, _ := w.fields(fields, records)
		if len(names) > len(fields) {
			py.Raise(py.IndexError, "list index out of range: there are %d names for %d columns", len(names), len(fields))
		}
		for i, name := range names {
			fields[i].Name = name.(string)
		}
		return fields, columns
	}
	t := AsType("schema", schema).NotNull()
	if t.Kind != table.Struct {
		t, records = spark.Struct(spark.Field{Name: "value", Type: t.OrNull(true)}), mapped(records, func(v py.Value) py.Value { return py.Tuple{v} })
	}
	for _, record := range records {
		if verify {
			check(in, t, record, "")
		}
	}
	columns, _ := w.fields(t.Fields, records)
	return t.Fields, columns
}

func inferSchema(in *py.Interp, records []py.Value, names []string) []spark.Field {
	if len(records) == 0 {
		Raise(ValueError.Errorf("CANNOT_INFER_EMPTY_SCHEMA", "Can not infer schema from an empty dataset.").Hintf(`Give the types too, as in "id int, name string".`))
	}
	t := spark.Of(table.Null)
	for _, record := range records {
		next, ok := inferRecord(in, record, names)
		if !ok {
			Raise(TypeError.Errorf("CANNOT_INFER_SCHEMA_FOR_TYPE", "Can not infer schema for type: `%s`.", py.TypeOf(record).Name).
				Hintf("Each row must be a tuple, even of one value: [(1,), (2,)]."))
		}
		t = merged(t, next)
	}
	for i := range t.Fields {
		// PySpark merges rows by name, so namesakes all take in the type of the last.
		for j := len(t.Fields) - 1; j > i && len(records) > 1; j-- {
			if t.Fields[j].Name == t.Fields[i].Name {
				t.Fields[i].Type = merged(t.Fields[i].Type, t.Fields[j].Type)
				break
			}
		}
	}
	if hasVoid(t) {
		Raise(ValueError.Errorf("CANNOT_DETERMINE_TYPE", "Some of types cannot be determined after inferring.").
			Hintf(`A column has nothing but None. Give the types too, as in "id int, name string".`))
	}
	return t.Fields
}

func hasVoid(t spark.Type) bool {
	return t.Kind == table.Null || slices.ContainsFunc(t.Fields, func(f spark.Field) bool { return hasVoid(f.Type) })
}

func inferRecord(in *py.Interp, record py.Value, names []string) (spark.Type, bool) {
	if dict, ok := py.Plain(record).(*py.Dict); ok {
		names = slices.Sorted(slices.Values(mapped(in.Collect(dict), py.ToString)))
	} else if row, ok := record.(*Row); ok && row.Names != nil {
		names = row.Names
	} else if _, ok := record.(py.TupleLike); ok && row == nil {
		names = mapped(in.Collect(in.Attr(record, "_fields")), py.ToString)
	}
	values, ok := partsOf(in, record, names)
	in.Spend(len(values))
	fields := make([]spark.Field, len(values))
	for i, v := range values {
		if fields[i].Type = Infer(in, v); i < len(names) {
			fields[i].Name = names[i]
		} else {
			fields[i].Name = fmt.Sprint("_", i+1)
		}
	}
	return spark.Struct(fields...).OrNull(true), ok
}

// Infer gives the type that Spark gives a Python value.
func Infer(in *py.Interp, v py.Value) spark.Type {
	const decimalWidth, decimalScale = 38, 18
	kind := table.Null
	switch v := v.(type) {
	case nil:
	case bool:
		kind = table.Boolean
	case int, *big.Int:
		kind = table.BigInt
	case float64:
		kind = table.Double
	case string:
		kind = table.Varchar
	case stdlib.Date:
		kind = table.Date
	case stdlib.DateTime:
		kind = table.Timestamp
	case stdlib.Decimal:
		return spark.Decimal(decimalWidth, decimalScale).OrNull(true)
	case stdlib.TimeDelta:
		return spark.Interval(spark.Day, spark.Second).OrNull(true)
	default:
		return inferNested(in, v)
	}
	return spark.Of(kind).OrNull(true)
}

func inferNested(in *py.Interp, v py.Value) spark.Type {
	in.Descend()
	defer in.Ascend()
	if _, ok := py.Plain(v).(*py.Dict); ok {
		py.Refuse("maps, which is what a dict in a column becomes")
	}
	if list, ok := v.(*py.List); ok {
		item := spark.Of(table.Null).OrNull(true)
		for v := range in.Each(list) {
			item = merged(item, Infer(in, v))
		}
		return spark.Array(item).OrNull(true)
	}
	t, ok := inferRecord(in, v, nil)
	if !ok {
		Raise(TypeError.Errorf("CANNOT_INFER_TYPE_FOR_FIELD", "Unable to infer the type of a field that holds a %s.", py.TypeName(v)))
	}
	return t
}

// merged is the type of a column that has values of two types.
func merged(a, b spark.Type) spark.Type {
	switch {
	case a.Kind == table.Null, a.IsAtomic() && b.Kind == table.Varchar:
		return b
	case b.Kind == table.Null, b.IsAtomic() && (a.Kind == table.Varchar || a.Kind == b.Kind):
		return a
	case a.Kind != b.Kind:
		Raise(TypeError.Errorf("CANNOT_MERGE_TYPE", "Can not merge type `%s` and `%s`.", classOf(a).Name, classOf(b).Name).
			Hintf("The values of a column must be of one Python type: write 1.0 beside 2.5."))
	}
	for i, field := range b.Fields {
		if i >= len(a.Fields) || a.Fields[i].Name != field.Name {
			i = slices.Index(namesOf(a.Fields), field.Name)
		}
		if i < 0 {
			a.Fields = append(a.Fields, field)
		} else {
			a.Fields[i].Type = merged(a.Fields[i].Type, field.Type)
		}
	}
	return a
}

func accepts(t spark.Type, v py.Value) bool {
	switch v.(type) {
	case bool:
		return t.Kind == table.Boolean || t.IsIntegral()
	case int, *big.Int:
		return t.IsIntegral()
	case float64:
		return t.IsFloat()
	case stdlib.Decimal:
		return t.Kind == table.Decimal
	case stdlib.Date:
		return t.Kind == table.Date
	case stdlib.DateTime:
		return t.IsDatetime()
	case stdlib.TimeDelta:
		return t.Kind == table.Interval
	}
	_, isSequence := py.AsSequence(v)
	_, isDict := py.Plain(v).(*py.Dict)
	return isSequence && !t.IsAtomic() || isDict && t.Kind == table.Struct
}

// check refuses a value that does not suit its type. A whole row has no place.
func check(in *py.Interp, t spark.Type, v py.Value, place string) {
	suffix, lead := "", ""
	if place != "" {
		suffix, lead = "_WITH_NAME", place+": "
	}
	switch {
	case v == nil && !t.Nullable:
		Raise(ValueError.Errorf("FIELD_NOT_NULLABLE"+suffix, "%sThis field is not nullable, but got None.", lead))
	case v == nil, t.Kind == table.Varchar:
	case !accepts(t, v):
		Raise(TypeError.Errorf("FIELD_DATA_TYPE_UNACCEPTABLE"+suffix, "%s%s can not accept object %s in type %s.", lead, typeRepr(t), in.Repr(v), in.Repr(py.TypeOf(v))).
			Hintf("createDataFrame converts nothing. Give a value of the column's own type, such as 1.0 or date(2024, 1, 31), or cast the column afterwards."))
	case t.IsIntegral():
		least := -1 << (integerBits[t.Kind] - 1)
		if n, ok := py.AsInt(v); !ok || n < least || n > -(least+1) {
			Raise(ValueError.Errorf("VALUE_OUT_OF_BOUNDS", "Value for `obj` must be between %d and %d (inclusive), got %s", least, -(least + 1), in.Str(v)))
		}
	case t.Kind == table.List:
		for item := range in.Each(v) {
			check(in, t.Item(), item, "element in array "+place)
		}
	case t.Kind == table.Struct:
		parts, _ := partsOf(in, v, namesOf(t.Fields))
		if len(parts) != len(t.Fields) {
			Raise(ValueError.Errorf("FIELD_STRUCT_LENGTH_MISMATCH"+suffix, "%sLength of object (%d) does not match with length of fields (%d).", lead, len(parts), len(t.Fields)))
		}
		for i, field := range t.Fields {
			check(in, field.Type, parts[i], strings.TrimSuffix("field "+field.Name+" in "+place, " in "))
		}
	}
}
