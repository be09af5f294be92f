package query

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Spark's SQL has no withField or dropFields, so a select writes the whole struct out once it knows the fields.

const updateFields = "update_fields"

// WithField is a struct with the field at a path set to a value or, with none, dropped.
func (e *Expr) WithField(path []string, value ...*Expr) *Expr {
	return Call(updateFields, append([]*Expr{e.bare(), built(Expr{Parts: []string{Quote(strings.Join(path, "."))}, path: path})}, value...)...)
}

// spellFields replaces each WithField in some items on f.
func (env *Env) spellFields(f *Frame, items []*Expr) {
	var spelled func(e *Expr) *Expr
	spelled = func(e *Expr) *Expr {
		if e.has&updatesFields == 0 {
			return e
		}
		if e.Func != updateFields {
			return e.mapArgs(spelled)
		}
		var updates []*Expr
		for ; e.Func == updateFields; e = e.Args[0] {
			updates = append(updates, e)
		}
		whole := &structValue{expr: spelled(e)}
		for _, update := range slices.Backward(updates) {
			env.setField(f, whole, update.Args[1].path, Map(update.Args[2:], spelled))
		}
		return whole.spelled()
	}
	for i, item := range items {
		if item.has&updatesFields != 0 && item.Kind != Alias {
			env.Fail(diag.Unsupportedf(diag.Span{}, "withField or dropFields in a column with no name").Hintf("Name it with alias."))
		}
		items[i] = spelled(item)
	}
}

// structValue is a value that may have been taken apart into fields.
type structValue struct {
	name     string
	expr     *Expr
	fields   []*structValue
	nullable bool
}

func (env *Env) setField(f *Frame, v *structValue, path []string, value []*Expr) {
	if v.fields == nil {
		t := env.bind(f, clauses{items: []*Expr{v.expr}})[0].Type
		if t.Kind != table.Struct {
			env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", `"%s" is not a struct.`, v.expr).Hintf("For a column of the DataFrame, write withColumn or drop."))
		}
		v.nullable = t.Nullable
		v.fields = Map(t.Fields, func(field spark.Field) *structValue {
			return &structValue{name: field.Name, expr: withFields(v.expr, []string{field.Name})}
		})
	}
	isNamed := func(field *structValue) bool { return strings.EqualFold(field.name, path[0]) }
	switch i := slices.IndexFunc(v.fields, isNamed); {
	case len(path) > 1 && i < 0:
		env.Fail(spark.Analysis.Errorf("FIELD_NOT_FOUND", "No such struct field `%s`.", path[0]).Hintf("Add the outer field first."))
	case len(path) > 1:
		env.setField(f, v.fields[i], path[1:], value)
	case len(value) == 0:
		if v.fields = slices.DeleteFunc(v.fields, isNamed); len(v.fields) == 0 {
			env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "Cannot drop all fields in struct.").Hintf("Drop the column instead."))
		}
	case i < 0:
		v.fields = append(v.fields, &structValue{name: path[0], expr: value[0]})
	default:
		v.fields[i] = &structValue{name: path[0], expr: value[0]}
	}
}

func (v *structValue) spelled() *Expr {
	if v.fields == nil {
		return v.expr
	}
	whole := Call("struct", Map(v.fields, func(field *structValue) *Expr { return field.spelled().As(field.name) })...)
	if v.nullable {
		return Case(Operator("isNotNull", "§ IS NOT NULL", Compare, v.expr), whole)
	}
	return whole
}
