package value

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// DataType is an instance of one of the classes of pyspark.sql.types.
type DataType struct{ T spark.Type }

// Schema is a StructType.
type Schema struct{ Fields []spark.Field }

type structField struct{ spark.Field }

var (
	typeClasses = map[string]*py.Type{}
	kindClasses = map[table.Kind]string{
		table.Null: "Null", table.Boolean: "Boolean", table.TinyInt: "Byte", table.SmallInt: "Short", table.Integer: "Integer", table.BigInt: "Long",
		table.Float: "Float", table.Double: "Double", table.Varchar: "String", table.Date: "Date", table.Timestamp: "Timestamp",
	}
)

func defineTypes() {
	for _, line := range strings.Fields(`Data Atomic:Data Numeric:Atomic Integral:Numeric Fractional:Numeric Null:Data Boolean:Atomic String:Atomic
		Byte:Integral Short:Integral Integer:Integral Long:Integral Float:Fractional Double:Fractional Decimal:Fractional Date:Atomic Timestamp:Atomic
		DayTimeInterval:Atomic YearMonthInterval:Atomic Array:Data Struct:Data Map:Data Binary:Atomic TimestampNTZ:Atomic Char:Atomic Varchar:Atomic Variant:Atomic`) {
		name, parent, _ := strings.Cut(line, ":")
		class := &py.Type{Name: name + "Type", Module: "pyspark.sql.types", Lacks: "fromJson toInternal fromInternal needConversion toDDL toNullable"}
		if class.New = py.Def(class.Name+"(*args, **kwargs)", func(*py.Interp, []py.Value) py.Value { return py.Refuse("%s", class.Name) }); parent != "" {
			class.Bases = []*py.Type{typeClasses[parent]}
		}
		typeClasses[name] = class
	}
	typeClasses["Field"] = &py.Type{Name: "StructField", Module: "pyspark.sql.types", Lacks: "json jsonValue fromJson"}
	typeClasses["Vector"] = &py.Type{Name: "VectorUDT", Module: "pyspark.ml.linalg", Bases: []*py.Type{typeClasses["Data"]}}
	define := func(class, parameters string, build func(in *py.Interp, a []py.Value) py.Value) {
		typeClasses[class].New = py.Def(typeClasses[class].Name+"("+parameters+")", build)
	}
	for kind, class := range kindClasses {
		define(class, "", func(*py.Interp, []py.Value) py.Value { return DataTypeOf(spark.Of(kind)) })
	}
	define("Decimal", "precision=10, scale=0", func(_ *py.Interp, a []py.Value) py.Value {
		return DataTypeOf(ParseType(fmt.Sprintf("decimal(%d,%d)", py.ToInt(a[0]), py.ToInt(a[1]))))
	})
	define("DayTimeInterval", "", func(*py.Interp, []py.Value) py.Value { return DataTypeOf(spark.Interval(spark.Day, spark.Second)) })
	define("Array", "elementType, containsNull=True", func(in *py.Interp, a []py.Value) py.Value {
		return DataTypeOf(spark.Array(instance(in, "elementType", a[0]).NotNull().OrNull(in.Truth(a[1]))))
	})
	define("Field", "name, dataType, nullable=True, metadata=None", func(in *py.Interp, a []py.Value) py.Value {
		return &structField{spark.Field{Name: py.ToString(a[0]), Type: instance(in, "dataType", a[1]).NotNull().OrNull(in.Truth(a[2]))}}
	})
	define("Struct", "fields=None", newSchema)
	typeClasses["Data"].Methods = py.Methods(
		py.Def("simpleString(self)", func(in *py.Interp, a []py.Value) py.Value { return instance(in, "self", a[0]).String() }),
		py.Def("jsonValue(self)", func(in *py.Interp, a []py.Value) py.Value { return jsonValue(in, instance(in, "self", a[0])) }),
		py.Def("json(self)", func(in *py.Interp, a []py.Value) py.Value {
			return in.CallArgs(in.Attr(in.Import("json"), "dumps"), py.Args{
				Pos: []py.Value{jsonValue(in, instance(in, "self", a[0]))},
				Kw:  []py.Keyword{{Name: "separators", Value: py.Tuple{",", ":"}}, {Name: "sort_keys", Value: true}},
			})
		}),
		py.Def("typeName(self)", func(_ *py.Interp, a []py.Value) py.Value {
			return typeName(py.TypeOf(a[0]))
		}))
	typeClasses["Field"].Methods = py.Methods(py.Def("simpleString(self)", func(_ *py.Interp, a []py.Value) py.Value {
		return a[0].(*structField).Name + ":" + a[0].(*structField).Field.Type.String()
	}))
	typeClasses["Struct"].Methods = py.Methods(
		py.Def("StructType.add(self, field, data_type=None, nullable=True, metadata=None)", addField),
		py.Def("fieldNames(self)", func(_ *py.Interp, a []py.Value) py.Value { return py.NewList(namesOf(a[0].(*Schema).Fields)) }),
		py.Def("treeString(self)", func(_ *py.Interp, a []py.Value) py.Value { return Tree(a[0].(*Schema).Fields, 0) }))
}

func typeName(class *py.Type) string {
	return strings.NewReplacer("type", "", "null", "void").Replace(strings.ToLower(class.Name))
}

func jsonValue(in *py.Interp, t spark.Type) py.Value {
	dict := func(pairs ...py.Tuple) *py.Dict { return (&py.Dict{}).Update(in, py.NewList(pairs)) }
	switch {
	case t.Vector:
		return py.Refuse("a vector's type as JSON")
	case t.Kind == table.List:
		return dict(py.Tuple{"type", "array"}, py.Tuple{"elementType", jsonValue(in, t.Item())}, py.Tuple{"containsNull", t.Item().Nullable})
	case t.Kind == table.Struct:
		return dict(py.Tuple{"type", "struct"}, py.Tuple{"fields", py.NewList(mapped(t.Fields, func(f spark.Field) *py.Dict {
			return dict(py.Tuple{"name", f.Name}, py.Tuple{"type", jsonValue(in, f.Type)}, py.Tuple{"nullable", f.Type.Nullable}, py.Tuple{"metadata", dict()})
		}))})
	case t.Kind == table.Decimal || t.Kind == table.Interval:
		return t.String()
	}
	return typeName(classOf(t))
}

func newSchema(in *py.Interp, a []py.Value) py.Value {
	schema := &Schema{}
	if a[0] == nil {
		return schema
	}
	for v := range in.Each(a[0]) {
		field, ok := v.(*structField)
		if !ok {
			py.Raise(py.AssertionError, "fields should be a list of StructField")
		}
		schema.Fields = append(schema.Fields, field.Field)
	}
	return schema
}

func addField(in *py.Interp, a []py.Value) py.Value {
	schema := a[0].(*Schema)
	field, ok := a[1].(*structField)
	if !ok {
		field = &structField{spark.Field{Name: py.ToString(a[1]), Type: AsType("data_type", a[2]).NotNull().OrNull(in.Truth(a[3]))}}
	}
	schema.Fields = append(slices.Clip(schema.Fields), field.Field)
	return schema
}

// TypeClasses lists the classes of pyspark.sql.types. It completes them, so it must be called before any is used.
var TypeClasses = sync.OnceValue(func() []py.Value {
	defineRow()
	defineTypes()
	all := []py.Value{RowType}
	for name, class := range typeClasses {
		if name != "Vector" {
			all = append(all, class)
		}
	}
	return all
})

func namesOf(fields []spark.Field) []string {
	return mapped(fields, func(f spark.Field) string { return f.Name })
}

// DataTypeOf is a type as a Python object.
func DataTypeOf(t spark.Type) py.Value {
	if t.Kind == table.Struct {
		return &Schema{t.Fields}
	}
	return &DataType{t.NotNull()}
}

func typeIn(v py.Value) (spark.Type, bool) {
	switch v := v.(type) {
	case *DataType:
		return v.T, true
	case *Schema:
		return spark.Struct(v.Fields...), true
	}
	return spark.Type{}, false
}

// maxTypeParts bounds a type that a program builds by putting one in another again and again.
const maxTypeParts = 10_000

func instance(in *py.Interp, argument string, v py.Value) spark.Type {
	t, ok := typeIn(v)
	if !ok {
		py.Raise(py.AssertionError, "%s %s should be an instance of <class 'pyspark.sql.types.DataType'>", argument, in.Repr(v))
	}
	if countParts(t) > maxTypeParts {
		py.Exceed("A type can have at most %d parts.", maxTypeParts)
	}
	return t
}

func countParts(t spark.Type) int {
	n := 1
	for _, field := range t.Fields {
		n += countParts(field.Type)
	}
	return n
}

// ParseType reads a type, or a list of columns as a struct.
func ParseType(text string) spark.Type {
	t, err := spark.ParseType(text)
	if err == nil {
		return t
	}
	fields, schemaErr := spark.ParseSchema(text)
	if schemaErr != nil && strings.ContainsAny(strings.TrimSpace(text), " :") {
		err = schemaErr
	}
	if schemaErr != nil {
		Raise(err)
	}
	return spark.Struct(fields...)
}

// AsType gives the type that a DataType or a string stands for.
func AsType(argument string, v py.Value) spark.Type {
	if text, ok := v.(string); ok {
		return ParseType(text)
	}
	t, ok := typeIn(v)
	if !ok {
		WrongType("NOT_DATATYPE_OR_STR", argument, "a DataType or str", v, `Write a name such as "int", or call the class: IntegerType().`)
	}
	return t
}

func classOf(t spark.Type) *py.Type {
	name := kindClasses[t.Kind]
	switch {
	case t.Vector:
		name = "Vector"
	case t.Kind == table.List:
		name = "Array"
	case t.Kind == table.Struct:
		name = "Struct"
	case t.Kind == table.Decimal:
		name = "Decimal"
	case t.IsMonths():
		name = "YearMonthInterval"
	case t.Kind == table.Interval:
		name = "DayTimeInterval"
	case name == "":
		py.Refuse("the type %s in Python", t)
	}
	return typeClasses[name]
}

var boolTexts = map[bool]string{true: "True", false: "False"}

func typeRepr(t spark.Type) string {
	inside := ""
	switch {
	case t.Vector:
	case t.Kind == table.List:
		inside = typeRepr(t.Item()) + ", " + boolTexts[t.Item().Nullable]
	case t.Kind == table.Struct:
		inside = "[" + strings.Join(mapped(t.Fields, fieldRepr), ", ") + "]"
	case t.Kind == table.Decimal:
		inside = fmt.Sprintf("%d,%d", t.Width, t.Scale)
	case t.IsMonths():
		inside = fmt.Sprintf("%d, %d", t.From, t.To)
	case t.Kind == table.Interval:
		inside = fmt.Sprintf("%d, %d", t.From-spark.Day, t.To-spark.Day)
	}
	return classOf(t).Name + "(" + inside + ")"
}

func fieldRepr(f spark.Field) string {
	return fmt.Sprintf("StructField('%s', %s, %s)", f.Name, typeRepr(f.Type), boolTexts[f.Type.Nullable])
}

// compareReprs compares types and fields, whose reprs say all that there is to them.
func compareReprs(in *py.Interp, op py.Op, a, b py.Value) py.Value {
	if op != "==" && op != "!=" {
		return py.NotImplemented
	}
	return (py.TypeOf(a) == py.TypeOf(b) && in.Repr(a) == in.Repr(b)) == (op == "==")
}

// Type implements python.Object.
func (d *DataType) Type() *py.Type { return classOf(d.T) }

// Repr implements python.Reprer.
func (d *DataType) Repr(*py.Interp) string { return typeRepr(d.T) }

// Hash implements python.Hasher.
func (d *DataType) Hash(in *py.Interp) int { return in.Hash(typeRepr(d.T)) }

// Compare implements python.Comparer.
func (d *DataType) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	return compareReprs(in, op, d, other)
}

// Attr implements python.Attributer.
func (d *DataType) Attr(_ *py.Interp, name string) (py.Value, bool) {
	var attrs map[string]py.Value
	switch d.T.Kind {
	case table.List:
		attrs = map[string]py.Value{"elementType": DataTypeOf(d.T.Item()), "containsNull": d.T.Item().Nullable}
	case table.Decimal:
		attrs = map[string]py.Value{"precision": d.T.Width, "scale": d.T.Scale}
	}
	v, ok := attrs[name]
	return v, ok
}

// Type implements python.Object.
func (*Schema) Type() *py.Type { return typeClasses["Struct"] }

// Repr implements python.Reprer.
func (s *Schema) Repr(*py.Interp) string { return typeRepr(spark.Struct(s.Fields...)) }

// Compare implements python.Comparer.
func (s *Schema) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	return compareReprs(in, op, s, other)
}

func (s *Schema) list() *py.List {
	return py.NewList(mapped(s.Fields, func(f spark.Field) *structField { return &structField{f} }))
}

// Attr implements python.Attributer.
func (s *Schema) Attr(_ *py.Interp, name string) (py.Value, bool) {
	if name == "names" {
		return py.NewList(namesOf(s.Fields)), true
	}
	return s.list(), name == "fields"
}

// Len implements python.Sized.
func (s *Schema) Len() int { return len(s.Fields) }

// Iter implements python.Iterable.
func (s *Schema) Iter(in *py.Interp) py.Next { return in.Iter(s.list()) }

// Item implements python.Indexer.
func (s *Schema) Item(in *py.Interp, key py.Value) py.Value {
	switch key := key.(type) {
	case string:
		i := slices.Index(namesOf(s.Fields), key)
		if i < 0 {
			Raise(keyError.Errorf("KEY_NOT_EXISTS", "Key `%s` is not exists.", key).Suggest(key, namesOf(s.Fields)))
		}
		return &structField{s.Fields[i]}
	case py.Slice:
		return newSchema(in, []py.Value{in.Item(s.list(), key)})
	}
	return in.Item(s.list(), key)
}

func (*structField) Type() *py.Type           { return typeClasses["Field"] }
func (f *structField) Repr(*py.Interp) string { return fieldRepr(f.Field) }

func (f *structField) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	return compareReprs(in, op, f, other)
}

func (f *structField) Attr(_ *py.Interp, name string) (py.Value, bool) {
	v, ok := map[string]py.Value{"name": f.Name, "dataType": DataTypeOf(f.Field.Type), "nullable": f.Field.Type.Nullable, "metadata": &py.Dict{}}[name]
	return v, ok
}
